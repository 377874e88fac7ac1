<% import "lms/html.xml" as html %>
<% macro files(picture) %>
<% if picture %><file name="<< picture.name >>" path="/" encoding="base64"><< picture.png | base64 >></file><% endif %>
<% endmacro %>
<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<% for pool in pools %>
<question type="category">
<category><text>$course$/top/<< title.replace("/", "//") >>/<< pool.name >></text></category>
</question>
<% for item in pool.items %>
<% set gap = item.gaps[0] %>
<% set kind = "cloze" if item.gaps[1:] else {"number": "numerical", "choice": "multichoice", "written": "essay"}[gap.kind] %>
<% set factor = item | whole_marks_factor if kind == "cloze" else 1 %>
<question type="<< kind >>">
<name><text><< item.name >></text></name>
<questiontext format="html"><text><% filter cdata %>
<< html.stem(item, "@@PLUGINFILE@@") >>
<% for one in item.gaps %>
<% if kind == "cloze" %>
<p><strong>(<< one.letter >>)</strong></p>
<< one.prompt >>
<div><< one | cloze(factor) | safe >></div>
<% else %>
<< one.prompt >>
<% endif %>
<% endfor %>
<% endfilter %></text><< files(item.chart) >></questiontext>
<generalfeedback format="html"><text><< html.solution(item, "@@PLUGINFILE@@") | cdata >></text><< files(item.figure) >></generalfeedback>
<defaultgrade><< item.marks * factor >></defaultgrade>
<penalty>0.3333333</penalty>
<hidden>0</hidden>
<% if kind == "multichoice" %>
<single>true</single>
<shuffleanswers>false</shuffleanswers>
<answernumbering>ABCD</answernumbering>
<% elif kind == "essay" %>
<responseformat>editor</responseformat>
<responserequired>0</responserequired>
<responsefieldlines>15</responsefieldlines>
<attachments>1</attachments>
<graderinfo format="html"><text><< gap.solution | cdata >></text></graderinfo>
<% endif %>
<% for answer in gap.answers if kind != "cloze" %>
<answer fraction="<< 100 if answer.is_right else 0 >>"<% if kind == "multichoice" %> format="html"<% endif %>>
<% if kind == "numerical" %>
<text><< answer | midpoint >></text>
<tolerance><< answer | tolerance >></tolerance>
<% else %>
<text><< answer.text | cdata >></text>
<% endif %>
<feedback format="html"><text><< answer.feedback | cdata >></text></feedback>
</answer>
<% endfor %>
</question>
<% endfor %>
<% endfor %>
</quiz>
