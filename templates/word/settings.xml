<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<% from "word/pieces.xml" import namespaces %>
<w:settings << namespaces() >>>
<# Without this, Word opens the file in its compatibility mode. #>
<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>
<m:mathPr><m:mathFont m:val="Cambria Math"/><m:dispDef/><m:defJc m:val="centerGroup"/></m:mathPr>
</w:settings>
