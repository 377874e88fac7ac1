<# Word refuses a file whose elements are out of the schema's order. Lengths are in twips. #>
<% macro namespaces() -%>
xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
<%- endmacro %>

<% macro run(text, styles=(), named="") -%>
<w:r>
<%- if styles or named %><w:rPr>
<%- if named or "code" in styles %><w:rStyle w:val="<< named or 'Code' >>"/><% endif %>
<%- if "strong" in styles %><w:b/><w:bCs/><% endif %>
<%- if "em" in styles %><w:i/><w:iCs/><% endif -%>
</w:rPr><% endif -%>
<w:t xml:space="preserve"><< text >></w:t></w:r>
<%- endmacro %>

<% macro tab() %><w:r><w:tab/></w:r><% endmacro %>

<# The label nearest to the text takes 440 twips, and one before it takes the rest. #>
<% macro paragraph(content, style="Normal", indent=0, keeps=false, labels=(), number=0) -%>
<w:p><w:pPr><w:pStyle w:val="<< style >>"/>
<%- if keeps %><w:keepNext/><% endif %>
<%- if number %><w:numPr><w:ilvl w:val="0"/><w:numId w:val="<< number >>"/></w:numPr><% endif %>
<%- if labels %><w:tabs>
<%- if labels[1:] %><w:tab w:val="left" w:pos="<< indent - 440 >>"/><% endif -%>
<w:tab w:val="left" w:pos="<< indent >>"/></w:tabs>
<w:ind w:left="<< indent >>" w:hanging="<< 440 if style == 'Option' else indent >>"/>
<%- elif indent and not number %><w:ind w:left="<< indent >>"/><% endif -%>
</w:pPr><% for label in labels %><< label >><< tab() >><% endfor %><< content >></w:p>
<% endmacro %>

<# Word joins two tables that no paragraph separates, so each ends with a thin one. #>
<% macro table(widths, style="TableNormal", place="left", indent=0, keeps=false) -%>
<w:tbl><w:tblPr><w:tblStyle w:val="<< style >>"/><w:tblW w:w="<< widths | sum >>" w:type="dxa"/>
<w:jc w:val="<< place >>"/><w:tblInd w:w="<< indent >>" w:type="dxa"/><w:tblLayout w:type="fixed"/>
<w:tblLook w:val="0620"/></w:tblPr>
<w:tblGrid><% for each in widths %><w:gridCol w:w="<< each >>"/><% endfor %></w:tblGrid>
<< caller() >></w:tbl>
<< paragraph("", "AfterTable", keeps=keeps) >>
<%- endmacro %>

<% macro row(height=0, is_heading=false, spare=0) -%>
<w:tr><w:trPr>
<%- if spare %><w:gridAfter w:val="<< spare >>"/><% endif -%>
<w:cantSplit/>
<%- if height %><w:trHeight w:val="<< height >>" w:hRule="atLeast"/><% endif %>
<%- if is_heading %><w:tblHeader/><% endif -%>
</w:trPr><< caller() >></w:tr>
<% endmacro %>

<% macro cell(content, width, span=1, place="center") -%>
<w:tc><w:tcPr><w:tcW w:w="<< width * span >>" w:type="dxa"/>
<%- if span > 1 %><w:gridSpan w:val="<< span >>"/><% endif -%>
<w:vAlign w:val="<< place >>"/></w:tcPr><< content or paragraph("", "Cell") >></w:tc>
<% endmacro %>

<% macro abreast(cells, columns, indent, width, keeps) -%>
<% call table([width // columns] * columns, "Layout", indent=indent, keeps=keeps) %>
<% for line in cells | batch(columns, "") %>
<% call row() %><% for each in line %><< cell(each, width // columns) >><% endfor %><% endcall %>
<% endfor %>
<% endcall %>
<%- endmacro %>

<% macro data_table(rows, widths, is_short, keeps) -%>
<% call table(widths, "Data", "center", keeps=keeps) %>
<% for line in rows %>
<% set stays = keeps if loop.last else is_short %>
<% call row(is_heading=loop.first) %>
<% for each in line %><< cell(paragraph(each, "DataCell", keeps=stays), widths[loop.index0]) >><% endfor %>
<% endcall %>
<% endfor %>
<% endcall %>
<%- endmacro %>

<% macro picture(name, number, description, across, down) -%>
<% set size %>cx="<< 635 * across >>" cy="<< 635 * down >>"<% endset %>
<w:r><w:drawing><wp:inline xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" distT="0" distB="0" distL="0" distR="0">
<wp:extent << size >>/><wp:docPr id="<< number >>" name="Picture << number >>" descr="<< description >>"/>
<a:graphic xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">
<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture">
<pic:pic xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture">
<pic:nvPicPr><pic:cNvPr id="0" name="<< name >>"/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill><a:blip r:embed="<< name >>"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext << size >>/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>
</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>
<%- endmacro %>
