<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<% from "word/pieces.xml" import namespaces, run, tab, paragraph, table, row, cell %>
<% set who = sheet.candidate %>
<% set parts = sheet.questions | map(attribute="parts") | sum(start=()) %>
<% macro charted(question) %>
<% if question.charts %>
<< paragraph(body.drawing(question.charts | charts, question.charts | join(", ", "title"), 160 if question.charts[1:] else 85), "Figure", keeps=true) >>
<% endif %>
<% endmacro %>
<w:document << namespaces() >>><w:body>
<% if sheet.letterhead %>
<% set top = sheet.letterhead %>
<% set lines %>
<% for text, style in [(top.institution, "Institution"), (top.department, "Letterhead"), (sheet.heading, "LetterheadTitle"), (top.details, "Letterhead")] if text %>
<< paragraph(run(text), style) >>
<% endfor %>
<% endset %>
<# The empty third column keeps the lines in the middle of the page. #>
<% set widths = [1900, width - 3800, 1900] if top.logo else [width] %>
<% call table(widths, "RuledBelow") %><% call row() %>
<% for each in ([paragraph(body.picture(top.logo, "Logo", (32, 22)), "Cell"), lines, ""] if top.logo else [lines]) %>
<< cell(each, widths[loop.index0]) >>
<% endfor %>
<% endcall %><% endcall %>
<% else %>
<% if sheet.about %>
<< paragraph(run(sheet.about), "Note") >>
<% endif %>
<< paragraph(run(sheet.heading), "Title") >>
<% endif %>
<% include "word/solved.xml" if sheet.solved else "word/asked.xml" %>

<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>
<w:pgMar w:top="1020" w:right="1077" w:bottom="1134" w:left="1077" w:header="567" w:footer="567" w:gutter="0"/>
</w:sectPr></w:body></w:document>
