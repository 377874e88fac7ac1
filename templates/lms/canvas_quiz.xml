<% import "lms/html.xml" as html %>
<% set images = "%24IMS-CC-FILEBASE%24/images" %>
<% macro material(text) %><material><mattext texttype="text/html"><< text | in_folder(images) | forceescape >></mattext></material><% endmacro %>
<% macro field(label, entry) %><qtimetadatafield><fieldlabel><< label >></fieldlabel><fieldentry><< entry >></fieldentry></qtimetadatafield><% endmacro %>
<% macro feedback(name, text) %><itemfeedback ident="<< name >>"><flow_mat><< material(text) >></flow_mat></itemfeedback><% endmacro %>
<% macro show(name) %>
<respcondition continue="Yes">
<conditionvar><< caller() >></conditionvar>
<displayfeedback feedbacktype="Response" linkrefid="<< name >>"/>
</respcondition>
<% endmacro %>
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="<< quiz >>" title="<< title >>">
<qtimetadata><< field("cc_maxattempts", 1) >></qtimetadata>
<section ident="root_section">
<% for pool in pools %>
<% set group = quiz ~ "_" ~ loop.index %>
<section ident="<< group >>" title="<< pool.name >>">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item><< pool.items[0].marks | with_point >></points_per_item></selection_extension>
</selection></selection_ordering>
<% for item in pool.items %>
<% set ident = group ~ "_" ~ loop.index %>
<% set gap = item.gaps[0] %>
<# Students can see an item's title, so it does not name the method. #>
<item ident="<< ident >>" title="Question">
<itemmetadata><qtimetadata>
<< field("question_type", {"number": "numerical", "choice": "multiple_choice", "written": "essay"}[gap.kind] ~ "_question") >>
<< field("points_possible", gap.marks | with_point) >>
</qtimetadata></itemmetadata>
<presentation>
<< material(html.stem(item, images) + gap.prompt) >>
<% if gap.kind == "choice" %>
<response_lid ident="response1" rcardinality="Single"><render_choice>
<% for answer in gap.answers %>
<response_label ident="<< ident >>_<< loop.index >>"><< material(answer.text) >></response_label>
<% endfor %>
</render_choice></response_lid>
<% else %>
<response_str ident="response1" rcardinality="Single">
<render_fib<% if gap.kind == "number" %> fibtype="Decimal"<% endif %>><response_label ident="answer1"/></render_fib>
</response_str>
<% endif %>
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<% call show("general_fb") %><other/><% endcall %>
<% for answer in gap.answers if gap.kind == "choice" %>
<% set option = ident ~ "_" ~ loop.index %>
<% if answer.feedback %>
<% call show(option ~ "_fb") %><varequal respident="response1"><< option >></varequal><% endcall %>
<% endif %>
<% endfor %>
<% for answer in gap.answers %>
<% if answer.is_right %>
<respcondition continue="No">
<conditionvar>
<% if gap.kind == "choice" %>
<varequal respident="response1"><< ident >>_<< loop.index >></varequal>
<% else %>
<vargte respident="response1"><< answer.low | with_point >></vargte>
<varlte respident="response1"><< answer.high | with_point >></varlte>
<% endif %>
</conditionvar>
<setvar action="Set" varname="SCORE">100</setvar>
</respcondition>
<% endif %>
<% endfor %>
<# Canvas gives full marks to every range that it finds, so a number's slips are only words. #>
<% set slips = gap.answers[1:] if gap.kind == "number" else [] %>
<% if slips %>
<% call show("general_incorrect_fb") %><other/><% endcall %>
<% endif %>
</resprocessing>
<< feedback("general_fb", html.solution(item, images)) >>
<% if slips %>
<% set listed %><% for slip in slips %><p>If you got << slip.text >>:</p><< slip.feedback >><% endfor %><% endset %>
<< feedback("general_incorrect_fb", listed) >>
<% endif %>
<% for answer in gap.answers if gap.kind == "choice" %>
<% if answer.feedback %><< feedback(ident ~ "_" ~ loop.index ~ "_fb", answer.feedback) >><% endif %>
<% endfor %>
</item>
<% endfor %>
</section>
<% endfor %>
</section>
</assessment>
</questestinterop>
