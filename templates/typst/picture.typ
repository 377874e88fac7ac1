#set page(width: auto, height: auto, margin: 2pt, fill: white)
#image(bytes(<< svg | quoted >>), format: "svg")
