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
