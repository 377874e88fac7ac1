#import "layout.typ": *
#show: pages.with(<< heading | quoted >>, "", keywords: << mark | quoted >>)
#let images = (: <% for name, data in images.items() %>"<< name >>": bytes(<< name | as_svg(data) | quoted >>), <% endfor %>)
#{
heading(<< heading | quoted >>)
<% for section in sections %>
<% if section.title %>
block(sticky: true, above: 1.6em, heading(level: 2, text(11.5pt, << section.title | quoted >>)))
<% endif %>
block(width: 100%, << section.text | prose >>)
<% if section.figure %>
plotted(<< section.figure | quoted >>, [])
<% endif %>
<% endfor %>
}
