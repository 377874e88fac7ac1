// What differs from one answer sheet to the next. `bubble_fields.typ` is stamped over it.
#import "layout.typ": *
#show: pages.with(<< title | quoted >>, none)
#set page(margin: 0mm, footer: none)
#let centred(y, height, body) = place(dx: 34mm, dy: y,
  box(width: 142mm, height: height, align(center + horizon, body)))
#let one-line(body) = block(spacing: 2.2mm, fitted(box(body)))
#let corner(x, y, svg) = place(dx: x * 1mm, dy: y * 1mm,
  image(bytes(svg), format: "svg", width: << geometry.CORNER_SIZE >>mm))
<% for head in heads %>
<% set owner = head.owner %>
#page({
<% for x, y, svg in head.codes %>
  corner(<< x >>, << y >>, << svg | quoted >>)
<% endfor %>
  centred(11mm, 19mm, {
    one-line(text(13pt, strong(<< title | quoted >>)))
    one-line(text(12pt, << (([head.name, owner.paper] | select | join(", ")) if owner.is_personal else "Version " ~ owner.paper) | quoted >>))
  })
  centred(272mm, 9mm, text(9pt, << ("Answer sheet for paper %s, page %d of %d. Do not mark or fold the four corner codes." % (owner.code, head.page, head.pages)) | quoted >>))
})
<% endfor %>
