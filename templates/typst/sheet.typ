<% macro choices(items) %>(<% for name, body in items %>(<< name | quoted >>, <% if sheet.images %>{ let pictured = small-picture; << body | option >> }<% else %><< body | option >><% endif %>, << body | ems | round(1) >>), <% endfor %>)<% endmacro %>
#import "layout.typ": *
#import "hall.typ": *
#let images = (: <% for name, data in sheet.images.items() %>"<< name >>": bytes(<< name | as_svg(data) | quoted >>), <% endfor %>)
<% set who = sheet.candidate %>
<% set owner = who and [who.name, who.id, who.version, sheet.code] | map("quoted") | join(", ") %>
#show: pages.with(<< sheet.heading | quoted >>, << "page-owner(" ~ owner ~ ", " ~ sheet.solved | lower ~ ")" if who else ("Sheet " ~ sheet.code) | quoted >>)
#{
<% set top = sheet.letterhead %>
<% if top %>
letterhead(<< [top.institution, top.department, sheet.heading, top.details] | map("quoted") | join(", ") >>,
  <% if top.logo %>bytes(<< top.logo_name | as_svg(top.logo) | quoted >>)<% else %>none<% endif %>)
<% else %>
<% if sheet.about %>
block(below: 0.9em, text(fill: muted, << sheet.about | quoted >>))
<% endif %>
heading(<< sheet.heading | quoted >>)
<% endif %>
<% if sheet.solved %>
text(9.5pt, fill: muted, << ([who and who.name, who and who.id, who and who.version and "Version " ~ who.version, sheet.summary, sheet.seed and "Seed " ~ sheet.seed] | select | join(". ") ~ ".") | quoted >>)
key-table((
<% for question in sheet.questions %>
<% for part in question.parts %>
  (<< part.label | quoted >>, << part.solution.answer | quoted >>, << part.solution.accepted | quoted >>, << part.marks.split()[0] | quoted >>),
<% endfor %>
<% endfor %>
))
<% for question in sheet.questions %>
solved-heading(<< question.label | quoted >>, << question.solution.title | quoted >>, << question.solution.id | quoted >>)
<% if question.stem %>
block(sticky: not << question.stem | is_long >>, breakable: << question.stem | is_long >>, restated({<< question.stem | prose >>; <% if question.charts %>charted(<< question.charts | charts | quoted >>, << question.charts | length >>)<% endif %>}))
<% endif %>
<% if question.solution.working %>
block(width: 100%, << question.solution.working | prose >>)
<% endif %>
<% for part in question.parts %>
solved-part(<< part.letter | quoted >>, << part.prompt | prose >>, << choices(part.options) >>,
  << part.solution.working | prose >>,
  << part.solution.typeset | line >>, << part.solution.notes | quoted >>,
  (<% for answer, why in part.solution.slips %>(<< answer | line >>, << why | prose >>), <% endfor %>),
  long: << part.prompt | is_long(part.options) >>)
<% endfor %>
<% if question.solution.figure %>
plotted(<< question.solution.figure | quoted >>, << question.solution.caption | prose >>)
<% endif %>
<% endfor %>
<% else %>
<< "candidate(" ~ owner ~ ")" if who else "name-line" >>
<% set parts = sheet.questions | map(attribute="parts") | sum(start=()) %>
<% set has_grid = who and parts | rejectattr("room", "eq", "lines") | list %>
block(width: 100%, stroke: (bottom: rule), inset: (bottom: 9pt), text(9.5pt, {
  strong(<< (sheet.summary ~ ". ") | quoted >>)
<% if has_grid %>
  << ("Give your answers on the separate answer sheet" if sheet.bubbles else "Write your answers in the grid below") | quoted >>
  << (", and written work in the space under its question. " if parts | selectattr("room", "eq", "lines") | list else ". ") | quoted >>
<% endif %>
<% if has_grid or not who %>
  << (sheet.rule ~ " ") | quoted >>
<% endif %>
  << sheet.working_rule | quoted >>
<% if sheet.instructions %>
  block(width: 100%, << sheet.instructions | prose >>)
<% endif %>
}))
<% if who and not sheet.bubbles %>
answer-grid((<% for part in parts %>(<< part.label | quoted >>, << ("letters" if part.is_lettered else part.room) | quoted >>), <% endfor %>))
<% endif %>
<% for question in sheet.questions %>
<% if question.label in sheet.sections %>
section-title(<< sheet.sections[question.label] | quoted >>)
<% endif %>
<% set stem %>{
  << question.stem | prose >>
  <% if question.charts %>charted(<< question.charts | charts | quoted >>, << question.charts | length >>)<% endif %>

}<% endset %>
<% set has_stem = (question.stem or question.charts) and not question.lead %>
<% set is_one_item = question.parts | length == 1 and question.parts[0].room == "box" %>
<% set is_joined = has_stem and is_one_item and not question.charts and question.stem | is_long == "false" %>
<% set is_numbered = has_stem and not is_joined %>
<% if question.lead %>
shared-stem(<< question.lead | quoted >>, long: << question.stem | is_long >>, << stem >>)
<% elif is_numbered %>
piece(<< question.label | quoted >>, long: << question.stem | is_long >>, << stem >>)
<% endif %>
<# To save paper, a worksheet may turn the page within a question of three or more parts. #>
<% for part in question.parts %>
<% set depth = [[14 * part.marks.split()[0] | float + 15, 35] | max, 190] | min if who else 50 %>
asked-part(<< (question.label if loop.first and not is_numbered else "") | quoted >>,
  << part.letter | quoted >>, << part.label | quoted >>, << part.marks | quoted >>,
  << depth ~ "mm" if part.room == "lines" else '"grid"' if who else part.room | quoted >>,
  <% if is_joined %>{ << stem >>; parbreak(); << part.prompt | prose >> }<% else %><< part.prompt | prose >><% endif %>,
  << choices(part.options) >>, may-end-page: << (not question.is_continued if loop.last else not who and loop.length > 2) | lower >>, long: << part.prompt | is_long(part.options) >>)
<% endfor %>
<% endfor %>
<% endif %>
}
