// What an exam paper has that a worksheet lacks.
#import "layout.typ": *

#let blank(width) = box(width: width, stroke: (bottom: rule))

#let candidate(name, id, version, code) = block(above: 1.3em, below: 1.1em, grid(
  columns: (2fr, 1.3fr, auto), column-gutter: 6mm, row-gutter: 0.8em,
  ..([Name], [Student ID], if version == "" [Paper code] else [Version and code]).map(
    title => text(8.5pt, fill: muted, title)),
  ..(name, id).map(given => if given == "" { box(width: 100%, height: 1.5em, stroke: (bottom: rule)) } else { text(12pt, given) }),
  text(12pt, strong(if version == "" { code } else [#version #h(0.6em) #code])),
))

#let page-owner(name, id, version, code, solved) = (
  if name != "" { name } else if not solved [Name #blank(45mm)],
  if id != "" { id } else if not solved [ID #blank(28mm)],
  if version == "" [Paper #code] else [Version #version, paper #code],
).filter(piece => piece != none).join(h(1.5em))

// In the order of the response sheet's columns, so that it can be typed straight across.
#let answer-grid(cells) = {
  let is-narrow = cells.all(((_, room)) => room == "letters")
  let columns = if is-narrow { 10 } else { 6 }
  let (used, placed) = (0, ())
  for (label, room) in cells {
    let span = if room == "line" { 2 } else { 1 }
    if used + span > columns {
      // Typst would put the next narrow cell in the gap, out of order.
      if used < columns { placed.push(table.cell(stroke: none, [])) }
      used = 0
    }
    used += span
    placed.push(table.cell(colspan: span, stroke: 0.6pt, text(7.5pt, fill: muted,
      if room == "lines" [#label: examiner's mark] else { label })))
  }
  let height = if cells.len() > 10 * columns { 8mm } else { 12mm }
  block(above: 1em, table(columns: (1fr,) * columns, rows: height, inset: 2.5pt, stroke: none, ..placed))
}
