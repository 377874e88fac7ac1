// How a sheet looks. `sheet.typ`, with `asked.typ` or `solved.typ`, supplies what it says.

#let accent-colour = rgb("#17497a")
#let body-size = 10.5pt
#let muted = luma(85)
#let rule = 0.5pt + luma(150)
// The maths font has Devanagari letters but does not join them, so it comes after Noto.
#let fonts = (
  "New Computer Modern", "Noto Serif Devanagari", "Noto Serif Bengali", "Noto Serif Tamil",
  "New Computer Modern Math", "Libertinus Serif",
  // These come last, so that only a paper with their letters loads them.
  "Noto Serif Telugu", "Noto Serif Kannada", "Noto Serif Malayalam", "Noto Serif Gujarati",
  "Noto Serif Gurmukhi", "Lohit Odia",
)
#let pages(title, footer, keywords: (), body) = {
  set document(title: title, keywords: keywords)
  // With fallback off, a script that these fonts lack is an error, not a misprint.
  set text(font: fonts, fallback: false, size: body-size, lang: "en", region: "gb", hyphenate: false)
  set par(leading: 0.62em, spacing: 0.9em)
  set page(paper: "a4", margin: (x: 19mm, top: 18mm, bottom: 20mm), footer: context {
    set text(8.5pt, fill: muted)
    grid(columns: (1fr, auto), column-gutter: 1em, footer, [Page #counter(page).display("1 of 1", both: true)])
  })
  show math.equation: set text(weight: 400)
  show heading: set text(fill: accent-colour)
  show heading.where(level: 1): set text(17pt)
  body
}

// A formula or table wider than its column is made smaller rather than cut off.
// Measuring is slow, so one that is `at-most` some width that fits is not measured.
#let fitted(body, at-most: none) = layout(space => {
  let width = if at-most != none and at-most <= space.width { at-most } else { measure(body).width }
  block(width: 100%, align(center, if width <= space.width { body } else {
    scale(space.width / width * 100%, reflow: true, box(width: width, body))
  }))
})

#let data-table(columns, ems, ..cells) = block(breakable: cells.pos().len() > 20 * columns, width: 100%, fitted(at-most: ems * body-size + columns * 16pt, block(
  stroke: (y: 0.7pt),
  table(columns: columns, align: center + horizon, inset: (x: 8pt, y: 4pt),
    stroke: (_, y) => if y == 1 { (top: 0.4pt) }, ..cells),
)))

// A grid would do, but Typst takes half as long again over nested grids.
#let hanging(width, label, body) = { place(label); pad(left: width, body) }

#let letterhead(institution, department, title, details, logo) = context {
  let sized = image.with(logo, format: "svg", alt: "Logo")
  let side = if logo == none { 0mm } else {
    let (width, height) = measure(sized())
    calc.min(40mm, 22mm * (width / height))
  }
  show heading.where(level: 1): set text(13pt)
  let lines = stack(spacing: 0.85em, ..(
    if institution != "" { text(15pt, strong(institution)) },
    if department != "" { text(11.5pt, department) },
    heading(title),
    if details != "" { details },
  ).filter(line => line != none))
  // The empty third column keeps the lines in the middle of the page, unless the logo is wide.
  block(width: 100%, below: 1em, stroke: (bottom: 0.8pt), inset: (bottom: 9pt), grid(
    columns: (side, 1fr, if side > 25mm { 0mm } else { side }), column-gutter: 4mm,
    align: center + horizon, if logo != none { sized(width: side) }, lines))
}

#let name-line = block(above: 1.6em, below: 1.2em, grid(
  columns: (auto, 2fr, auto, 1fr), column-gutter: 6pt, align: bottom,
  [Name], line(length: 100%, stroke: rule), [Student ID], line(length: 100%, stroke: rule),
))

#let section-title(title) = block(above: 1.8em, sticky: true, heading(level: 2, text(12pt, title)))

#let full-size(formula) = box({
  set text(top-edge: "bounds", bottom-edge: "bounds")
  math.equation(math.display(formula.body))
})

#let options(choices) = if choices.len() > 0 {
  layout(space => {
    // An option that must fit in a quarter of the width is not measured.
    let widest = 30pt + calc.max(..choices.map(((_, body, ems)) => {
      if 4 * (ems * body-size + 30pt) <= space.width { 0pt } else { measure(body).width }
    }))
    let columns = (4, 2, 1).find(count => count == 1 or count * widest <= space.width)
    // Each letter is on the line of its option, however tall a formula is.
    let is-tall = choices.any(((_, body, _)) => body.func() == box)
    let lettered((letter, body, _)) = if is-tall {
      grid(columns: (22pt, auto), align: horizon, [(#letter)], body)
    } else { hanging(22pt, [(#letter)], body) }
    grid(columns: (1fr,) * columns, row-gutter: 0.9em, align: if is-tall { horizon } else { top },
      ..choices.map(lettered))
  })
}

#let lettered(letter, body) = if letter == "" { body } else { hanging(20pt, [(#letter)], body) }

// Sticky pieces keep a question on one page where it fits. A long piece may break instead.
#let piece(number, body, sticky: true, long: false) = block(
  width: 100%, above: if number == "" { 1.1em } else { 1.8em }, sticky: sticky, breakable: long,
  hanging(30pt, text(fill: accent-colour, strong(number)), body))

// What the items of a linked set share. It stays with the first of them.
#let shared-stem(lead, body, long: false) = block(width: 100%, above: 1.8em, sticky: true, breakable: long,
  { block(sticky: true, text(fill: accent-colour, strong(lead))); body })

#let asked-part(number, letter, label, marks, room, prompt, choices, may-end-page: false, long: false) = {
  let asked = lettered(letter, { prompt; options(choices) })
  let space(width, height) = rect(width: width, height: height, stroke: rule, radius: 2pt,
    inset: 3pt, align(left, text(7.5pt, fill: muted)[#label #h(1fr) #marks]))
  if room in ("grid", "box") {
    let beside = if room == "box" { space(30mm, 11mm) } else {
      box(width: 17mm, align(right, text(8.5pt, fill: muted)[#label \ #marks]))
    }
    piece(number, sticky: not may-end-page, long: long,
      grid(columns: (1fr, auto), column-gutter: 5mm, asked, beside))
  } else {
    piece(number, asked, long: long)
    block(width: 100%, above: 0.7em, inset: (left: 30pt), sticky: room == "line" and not may-end-page,
      align(right, if room == "line" { space(80mm, 12mm) } else { space(100%, room) }))
  }
}

#let charted(svg, count) = block(width: 100%, align(center,
  image(bytes(svg), format: "svg", width: if count > 1 { 100% } else { 85mm })))

// An image keeps its own size, at 96 pixels to the inch, unless that is too large.
#let picture(svg, description, widest, tallest) = context {
  let sized = image.with(svg, format: "svg", alt: description)
  let (width, height) = measure(sized())
  sized(width: width * calc.min(0.75, widest / width, tallest / height))
}
#let pictured(svg, description) = fitted(picture(svg, description, 120mm, 65mm))
#let small-picture(svg, description) = picture(svg, description, 48mm, 36mm)

#let key-table(rows) = {
  set text(9.5pt)
  let half(rows) = table(
    columns: (auto, 1.5fr, 1fr, auto), inset: (x: 4pt, y: 3.5pt), align: (left, left, left, right),
    stroke: (_, y) => (bottom: if y == 0 { 0.6pt } else { 0.3pt + luma(210) }),
    table.header([Part], [Answer], [Accepted], [Marks]),
    ..rows.map(((part, answer, range, marks)) => (part, strong(answer), text(8pt, range), marks)).flatten(),
  )
  grid(columns: (1fr, 1fr), column-gutter: 8mm,
    ..rows.chunks(calc.div-euclid(rows.len() + 1, 2)).map(half))
}

#let solved-heading(label, title, id) = block(sticky: true, above: 1.8em, width: 100%,
  stroke: (top: rule), inset: (top: 7pt), grid(
    columns: (1fr, auto), column-gutter: 1em, align: bottom,
    heading(level: 2, text(11.5pt)[#label #h(0.5em) #title]), text(8pt, fill: muted, id),
  ))

#let restated(body) = block(width: 100%, fill: luma(246), inset: 7pt, radius: 2pt, body)

#let plotted(svg, caption) = block(breakable: false, width: 100%, align(center, {
  image(bytes(svg), format: "svg", width: 92mm)
  block(above: 0.5em, text(9pt, fill: muted, caption))
}))

// A page may end within the working or between slips, but not straight after the prompt.
#let solved-part(letter, prompt, choices, working, answer, notes, slips, long: false) = {
  let indented = block.with(width: 100%, inset: (left: if letter == "" { 0pt } else { 20pt }))
  block(width: 100%, above: 1.2em, sticky: true, breakable: long,
    lettered(letter, text(fill: accent-colour, { prompt; options(choices) })))
  indented(working)
  indented(sticky: slips.len() > 0)[#strong[Answer: #answer] #h(0.8em) #text(9pt, fill: muted, notes)]
  if slips.len() > 0 {
    set text(9pt, fill: muted)
    show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
    set par(hanging-indent: 12pt, spacing: 0.8em)
    indented(above: 0.8em, for (answer, why) in slips {
      [If you got #text(fill: black, answer): #why]
      parbreak()
    })
  }
}
