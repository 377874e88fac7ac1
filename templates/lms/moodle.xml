<% import "lms/html.xml" as html %>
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
<questiontext format="html"><% filter text_and_files(item) %>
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
<% endfilter %></questiontext>
<generalfeedback format="html"><< html.solution(item, "@@PLUGINFILE@@") | text_and_files(item) >></generalfeedback>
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
<graderinfo format="html"><< gap.solution | text_and_files(item) >></graderinfo>
<% endif %>
<% for answer in gap.answers if kind != "cloze" %>
<answer fraction="<< 100 if answer.is_right else 0 >>"<% if kind == "multichoice" %> format="html"<% endif %>>
<% if kind == "numerical" %>
<text><< answer | midpoint >></text>
<tolerance><< answer | tolerance >></tolerance>
<% else %>
<< answer.text | text_and_files(item) >>
<% endif %>
<feedback format="html"><< answer.feedback | text_and_files(item) >></feedback>
</answer>
<% endfor %>
</question>
<% endfor %>
<% endfor %>
</quiz>
