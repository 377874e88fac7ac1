<% macro pairs(items) %>(<% for name, body in items %>(<< name | quoted >>, << body | prose >>), <% endfor %>)<% endmacro %>
#import "layout.typ": *
#show: pages.with(<< sheet.heading | quoted >>, << ("Sheet " ~ sheet.code) | quoted >>)
#{
heading(<< sheet.heading | quoted >>)
<% if sheet.solved %>
text(9.5pt, fill: muted, << (sheet.summary ~ ". Seed " ~ sheet.seed ~ ".") | quoted >>)
key-table((
<% for question in sheet.questions %>
<% for part in question.parts %>
  (<< part.label | quoted >>, << part.solution.answer | quoted >>, << part.solution.accepted | quoted >>, << part.marks.split()[0] | quoted >>),
<% endfor %>
<% endfor %>
))
<% for question in sheet.questions %>
solved-heading(<< question.label | quoted >>, << question.solution.title | quoted >>, << question.solution.id | quoted >>)
block(breakable: false, restated({<< question.stem | prose >>; <% if question.charts %>charted(<< question.charts | charts | quoted >>, << question.charts | length >>)<% endif %>}))
<% if question.solution.working %>
block(width: 100%, << question.solution.working | prose >>)
<% endif %>
<% for part in question.parts %>
solved-part(<< part.letter | quoted >>, << part.prompt | prose >>, << pairs(part.options) >>,
  << part.solution.working | prose >>,
  << part.solution.typeset | line >>, << part.solution.notes | quoted >>,
  (<% for answer, why in part.solution.slips %>(<< answer | line >>, << why | prose >>), <% endfor %>))
<% endfor %>
<% if question.solution.figure %>
plotted(<< question.solution.figure | quoted >>, << question.solution.caption | prose >>)
<% endif %>
<% endfor %>
<% else %>
name-line
block(width: 100%, stroke: (bottom: rule), inset: (bottom: 9pt),
  text(9.5pt, strong(<< (sheet.summary ~ ". ") | quoted >>) + << sheet.rule | quoted >>))
<% for question in sheet.questions %>
asked-question(<< question.label | quoted >>, {
  << question.stem | prose >>
  <% if question.charts %>charted(<< question.charts | charts | quoted >>, << question.charts | length >>)<% endif %>

<% for part in question.parts %>
  asked-part(<< part.letter | quoted >>, << part.label | quoted >>, << part.marks | quoted >>, << part.room | quoted >>, << part.prompt | prose >>, << pairs(part.options) >>)
<% endfor %>
})
<% endfor %>
<% endif %>
}
