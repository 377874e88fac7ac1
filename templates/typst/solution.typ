#import "layout.typ": *
#show: pages.with(<< heading | quoted >>, "", keywords: << mark | quoted >>)
#{
heading(<< heading | quoted >>)
<% for section in sections %>
block(sticky: true, above: 1.6em, heading(level: 2, text(11.5pt, << section.title | quoted >>)))
block(width: 100%, << section.text | prose >>)
<% if section.figure %>
plotted(<< section.figure | quoted >>, [])
<% endif %>
<% endfor %>
}
