<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<% from "word/pieces.xml" import namespaces %>
<% set accent, muted = "17497A", "555555" %>
<% macro look(points=0, colour="", bold=none, font="") %>
<w:rPr>
<% if font %><w:rFonts w:ascii="<< font >>" w:hAnsi="<< font >>"/><% endif %>
<% if bold is not none %><w:b w:val="<< bold | int >>"/><w:bCs w:val="<< bold | int >>"/><% endif %>
<% if colour %><w:color w:val="<< colour >>"/><% endif %>
<% if points %><w:sz w:val="<< (2 * points) | int >>"/><w:szCs w:val="<< (2 * points) | int >>"/><% endif %>
</w:rPr>
<% endmacro %>
<% macro style(name, text="") %>
<w:style w:type="paragraph" w:styleId="<< name | title | replace(' ', '') >>"><w:name w:val="<< name >>"/>
<w:basedOn w:val="Normal"/><w:qFormat/><w:pPr><< caller() >></w:pPr><< text >></w:style>
<% endmacro %>
<% macro lines(sides, size) %>
<% for side in sides.split() %><w:<< side >> w:val="single" w:sz="<< size >>" w:space="0" w:color="555555"/><% endfor %>
<% endmacro %>
<% macro margins(across, down) %>
<w:tblCellMar><w:top w:w="<< down >>" w:type="dxa"/><w:left w:w="<< across >>" w:type="dxa"/>
<w:bottom w:w="<< down >>" w:type="dxa"/><w:right w:w="<< across >>" w:type="dxa"/></w:tblCellMar>
<% endmacro %>
<w:styles << namespaces() >>>
<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Cambria" w:hAnsi="Cambria" w:cs="Nirmala UI"/>
<w:sz w:val="21"/><w:szCs w:val="21"/><w:lang w:val="en-GB"/></w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>
<w:pPr><w:widowControl/><w:tabs><w:tab w:val="right" w:pos="<< width >>"/></w:tabs><w:spacing w:after="100"/></w:pPr></w:style>
<% call style("Title", look(17, accent, true)) %><w:keepNext/><w:spacing w:after="160"/><% endcall %>
<% for name, text in [("Institution", look(15, bold=true)), ("Letterhead", look(11)), ("Letterhead Title", look(13, accent, true))] %>
<% call style(name, text) %><w:spacing w:after="60"/><w:jc w:val="center"/><% endcall %>
<% endfor %>
<% call style("heading 1", look(12, accent, true)) %><w:keepNext/><w:spacing w:before="320"/><w:outlineLvl w:val="0"/><% endcall %>
<% call style("heading 2", look(0, accent, true)) %><w:keepNext/><w:spacing w:before="280"/><w:outlineLvl w:val="1"/><% endcall %>
<% call style("Name Line") %>
<w:tabs><w:tab w:val="left" w:leader="underscore" w:pos="6000"/><w:tab w:val="right" w:leader="underscore" w:pos="<< width >>"/></w:tabs>
<w:spacing w:before="280" w:after="200"/>
<% endcall %>
<% call style("Instructions", look(9.5)) %><% endcall %>
<% call style("Before Question", look(1)) %><w:keepNext/><w:spacing w:after="0" w:line="160" w:lineRule="exact"/><% endcall %>
<% call style("After Table", look(1)) %><w:spacing w:after="0" w:line="120" w:lineRule="exact"/><% endcall %>
<% call style("Option") %><w:spacing w:before="30" w:after="50"/><% endcall %>
<% call style("Cell") %><w:spacing w:after="0"/><% endcall %>
<% call style("Data Cell") %><w:spacing w:after="0"/><w:jc w:val="center"/><% endcall %>
<% call style("Small", look(8, muted)) %><w:spacing w:after="0"/><% endcall %>
<% call style("Note", look(9.5, muted)) %><% endcall %>
<% call style("Listing", look(9, font="Courier New")) %><% endcall %>
<% call style("Restated") %><w:shd w:val="clear" w:color="auto" w:fill="F6F6F6"/><% endcall %>
<% call style("Prompt", look(0, accent)) %><w:spacing w:before="140"/><% endcall %>
<% call style("Answer", look(bold=true)) %><% endcall %>
<% call style("Figure") %><w:jc w:val="center"/><% endcall %>
<% call style("caption", look(9, muted)) %><w:jc w:val="center"/><% endcall %>
<% call style("footer", look(8.5, muted)) %><w:spacing w:after="0"/><% endcall %>
<% for name, text in [("Label", look(0, accent, true)), ("Aside", look(8.5, muted)), ("Code", look(9.5, font="Courier New"))] %>
<w:style w:type="character" w:styleId="<< name >>"><w:name w:val="<< name >>"/><w:qFormat/><< text >></w:style>
<% endfor %>
<w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/><w:tblPr><< margins(108, 0) >></w:tblPr></w:style>
<w:style w:type="table" w:styleId="Layout"><w:name w:val="Layout"/><w:tblPr><< margins(0, 0) >></w:tblPr></w:style>
<w:style w:type="table" w:styleId="RuledBelow"><w:name w:val="Ruled Below"/>
<w:tblPr><w:tblBorders><< lines("bottom", 6) >></w:tblBorders><< margins(0, 60) >></w:tblPr></w:style>
<w:style w:type="table" w:styleId="Boxes"><w:name w:val="Boxes"/>
<w:tblPr><w:tblBorders><< lines("top left bottom right insideH insideV", 4) >></w:tblBorders><< margins(60, 30) >></w:tblPr></w:style>
<w:style w:type="table" w:styleId="Data"><w:name w:val="Data"/>
<w:tblPr><w:tblBorders><< lines("top bottom", 6) >></w:tblBorders><< margins(60, 40) >></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders><< lines("bottom", 4) >></w:tcBorders></w:tcPr></w:tblStylePr></w:style>
</w:styles>
