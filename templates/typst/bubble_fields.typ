// The bubbles and boxes of one layout. Lengths are millimetres from the page's top left corner.
#import "layout.typ": *
#show: pages.with("Answer sheet", none)
#set page(margin: 0mm, footer: none, fill: none)
#let (radius, pitch) = (<< geometry.RADIUS >>, << pitch >>)
#let at(x, y, body) = place(dx: x * 1mm, dy: y * 1mm, body)
// The character is pale, so that it is not taken for a mark.
#let disc(body, fill: none) = box(width: 2mm * radius, height: 2mm * radius, radius: 50%,
  stroke: 0.7pt, fill: fill, align(center + horizon, text(7pt, fill: luma(125), body)))
#let bubble(x, y, value) = at(x - radius, y - radius,
  disc(if value == "-" [−] else if value == "." { circle(radius: 0.3mm, fill: luma(125)) } else { value }))
#let writing-box(x, y) = at(x - pitch / 2, y - << geometry.WRITING_OFFSET >> - 2.8,
  rect(width: pitch * 1mm, height: 5.6mm, stroke: 0.4pt + luma(110)))
#let caption(x, y, body) = at(x, y, text(9pt, strong(body)))
#let blank-line(title) = block(above: 6mm, [#title #box(width: 1fr, stroke: (bottom: rule))])
<% set kinds = layout.kinds.values() | list %>
#let advice = {
  set text(9pt)
  set par(spacing: 0.75em, leading: 0.5em)
  [Use a black or blue pen, and fill each bubble completely: #box(baseline: 1mm, disc(none, fill: black)).
   Do not tick or cross out. To change an answer, ask for a new sheet.]
<% if "multi" in kinds %>
  [ Where a label has a star (\*), fill every option that is right.]
<% endif %>
<% if "number" in kinds %>
  parbreak()
  [Write a number as a decimal in the boxes, from the left, with one character in each. A minus sign
   and a decimal point each take a box. Then fill the matching bubble under each character.]
<% endif %>
<% if "written" in kinds %>
  parbreak()
  [Written work goes on the question paper.]
<% endif %>
}
<% for page in layout.pages %>
<% set fields = layout.fields_on(page) %>
#page({
<% if geometry.STUDENT in fields %>
  at(100, 36, box(width: 96mm, {
    blank-line[Name]
    block(above: 4mm, text(9pt, strong[Check that the version above is that of your question paper.
      Write your roll number from the left and fill its bubbles, on every page.]))
    advice
  }))
<% else %>
  at(13, 34, box(width: 184mm, advice))
<% endif %>
<% for field, bubbles in fields.items() %>
<% set first = bubbles[0] %>
<% if layout.kinds.get(field) in ("choice", "multi") %>
  caption(<< first.x - 14 >>, << first.y - 1.1 >>, << (field ~ "*" * (layout.kinds[field] == "multi")) | quoted >>)
<% else %>
  caption(<< first.x - pitch / 2 >>, << first.y - 12.2 >>, << ("Roll number" if field == geometry.STUDENT else field) | quoted >>)
<% for one in bubbles if one.y == first.y %>
  writing-box(<< one.x >>, << one.y >>)
<% endfor %>
<% endif %>
<% for one in bubbles %>
  bubble(<< one.x >>, << one.y >>, << one.value | quoted >>)
<% endfor %>
<% endfor %>
<% for one in layout.boxes if one.page == page %>
  caption(<< one.x >>, << one.y - 3.4 >>, << (one.field ~ ": write the answer") | quoted >>)
  at(<< one.x >>, << one.y >>, rect(width: << one.width >>mm, height: << one.height >>mm, stroke: 0.5pt))
<% endfor %>
})
<% endfor %>
