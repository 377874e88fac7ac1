<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<% from "word/pieces.xml" import namespaces %>
<w:numbering << namespaces() >>>
<% for start, indent in body.lists %>
<w:abstractNum w:abstractNumId="<< loop.index >>"><w:multiLevelType w:val="singleLevel"/>
<w:lvl w:ilvl="0"><w:start w:val="<< 1 if start is none else start >>"/>
<w:numFmt w:val="<< 'bullet' if start is none else 'decimal' >>"/>
<w:lvlText w:val="<< '•' if start is none else '%1.' >>"/><w:lvlJc w:val="left"/>
<w:pPr><w:ind w:left="<< indent >>" w:hanging="360"/></w:pPr></w:lvl></w:abstractNum>
<% endfor %>
<% for _ in body.lists %>
<w:num w:numId="<< loop.index >>"><w:abstractNumId w:val="<< loop.index >>"/></w:num>
<% endfor %>
</w:numbering>
