<# The HTML of an item, which both formats hold as escaped text. #>
<% macro picture(one, folder) %>
<% if one %><p><img src="<< folder >>/<< one.name >>" alt="<< one.description >>" width="<< one.width >>"></p><% endif %>
<% endmacro %>

<% macro stem(item, folder) %>
<< item.stem >>
<< picture(item.chart, folder) >>
<% endmacro %>

<% macro solution(item, folder) %>
<< item.working >>
<% for gap in item.gaps %>
<% if gap.letter %><p><strong>(<< gap.letter >>)</strong></p><% endif %>
<< gap.solution >>
<% endfor %>
<< picture(item.figure, folder) >>
<< item.caption >>
<% endmacro %>
