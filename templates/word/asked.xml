<% macro space(part, across, down, keeps) %>
<% call table([across], "Boxes", "right", keeps=keeps) %>
<% call row(down) %><< cell(paragraph(run(part.label), "Small", keeps=keeps), across, place="top") >><% endcall %>
<% endcall %>
<% endmacro %>
<% if who %>
<% set widths = [4200, 2900, width - 7100] %>
<% call table(widths, "Layout") %>
<% call row() %>
<% for title in ["Name", "Student ID", "Version and code" if who.version else "Paper code"] %>
<< cell(paragraph(run(title), "Small"), widths[loop.index0]) >>
<% endfor %>
<% endcall %>
<% call row(420) %>
<< cell(paragraph(run(who.name or "_" * 42), "Cell"), widths[0]) >>
<< cell(paragraph(run(who.id or "_" * 28), "Cell"), widths[1]) >>
<< cell(paragraph(run([who.version, sheet.code] | select | join("   "), ["strong"]), "Cell"), widths[2]) >>
<% endcall %>
<% endcall %>
<% else %>
<< paragraph(run("Name") + tab() + run(" Student ID") + tab(), "NameLine") >>
<% endif %>
<% set has_grid = who and parts | rejectattr("room", "eq", "lines") | list %>
<% set has_written = parts | selectattr("room", "eq", "lines") | list %>
<% set bubbles = sheet.bubbles %>
<% set where = ("Give your answers on the separate answer sheet" if bubbles else "Write your answers in the grid below") ~ (", and written work in the space under its question." if has_written else ".") %>
<< paragraph(run(sheet.summary ~ ". ", ["strong"]) + run([has_grid and where, (has_grid or not who) and sheet.rule, sheet.working_rule] | select | join(" ")), "Instructions") >>
<< body.prose(sheet.instructions, "Instructions") >>
<% if who and parts and not bubbles %>
<% set columns = 6 if parts | rejectattr("is_lettered") | list else 10 %>
<% call table([width // columns] * columns, "Boxes") %>
<% for line in parts | grid_rows(columns) %>
<% call row(454 if parts | length > 10 * columns else 680, spare=columns - line | sum(attribute=1)) %>
<% for part, span in line %>
<< cell(paragraph(run(part.label ~ ": examiner's mark" * (part.room == "lines")), "Small"), width // columns, span, "top") >>
<% endfor %>
<% endcall %>
<% endfor %>
<% endcall %>
<% endif %>
<% for question in sheet.questions %>
<% if question.label in sheet.sections %>
<< paragraph(run(sheet.sections[question.label]), "Heading1") >>
<% endif %>
<% set number = run(question.label, named="Label") %>
<% set has_stem = (question.stem or question.charts) and not question.lead %>
<% if question.lead %>
<< paragraph(run(question.lead), "Heading2") >>
<< body.prose(question.stem, keeps=true) >>
<< charted(question) >>
<% endif %>
<< paragraph("", "BeforeQuestion") >>
<% if has_stem %>
<< body.prose(question.stem, indent=640, keeps=true, labels=[number]) >>
<< charted(question) >>
<% endif %>
<% for part in question.parts %>
<% set indent = 1080 if part.letter else 640 %>
<% set first = [number if loop.first and not has_stem else ""] %>
<% set has_space = part.room == "lines" or not who %>
<< body.prose(part.prompt, indent=indent, keeps=has_space or part.options | length > 0,
  labels=first + [run("(" ~ part.letter ~ ")")] if part.letter else first | select | list,
  ending=run(" ") + tab() + run("[" ~ part.marks | replace(" ", "\u00a0") ~ "]", named="Aside")) >>
<< body.options(part.options, indent, has_space) >>
<% if part.room == "lines" %>
<% set millimetres = [[14 * part.marks.split()[0] | float + 15, 35] | max, 190] | min if who else 50 %>
<< space(part, width - 640, (56.7 * millimetres) | int, false) >>
<% elif has_space %>
<< space(part, 1700 if part.room == "box" else 4540, 510 if part.room == "box" else 680, false) >>
<% endif %>
<% endfor %>
<% endfor %>
