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
