"""One document tree, written out as HTML, as a PDF through Typst, and for the terminal."""
