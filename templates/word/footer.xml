<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<% from "word/pieces.xml" import namespaces, run, tab, paragraph %>
<% macro field(name) %><w:fldSimple w:instr="<< name >>"><< run("1") >></w:fldSimple><% endmacro %>
<% set who = sheet.candidate %>
<% set owner = [
  who.name or not sheet.solved and "Name " ~ "_" * 28,
  who.id or not sheet.solved and "ID " ~ "_" * 18,
  ("Version " ~ who.version ~ ", paper " if who.version else "Paper ") ~ sheet.code,
] if who else ["Sheet " ~ sheet.code] %>
<w:ftr << namespaces() >>>
<< paragraph(run(owner | select | join("     ")) + tab() + run("Page ") + field("PAGE") + run(" of ") + field("NUMPAGES"), "Footer") >>
</w:ftr>
