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
<% include "typst/solved.typ" if sheet.solved else "typst/asked.typ" %>

}
