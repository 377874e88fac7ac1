<< paragraph(run([who and who.name, who and who.id, who and who.version and "Version " ~ who.version, sheet.summary, sheet.seed and "Seed " ~ sheet.seed] | select | join(". ") ~ "."), "Note") >>
<% set widths = [1000, 4500, width - 6400, 900] %>
<% macro key_row(texts, is_heading=false) %>
<% call row(is_heading=is_heading) %>
<% for text in texts %>
<< cell(paragraph(run(text, ["strong"] if loop.index == 2 and not is_heading else []), "Cell"), widths[loop.index0]) >>
<% endfor %>
<% endcall %>
<% endmacro %>
<% call table(widths, "Data") %>
<< key_row(["Part", "Answer", "Accepted", "Marks"], true) >>
<% for part in parts %>
<< key_row([part.label, part.solution.answer, part.solution.accepted, part.marks.split()[0]]) >>
<% endfor %>
<% endcall %>
<% for question in sheet.questions %>
<< paragraph(run(question.label ~ "  " ~ question.solution.title), "Heading1") >>
<% if question.solution.id %>
<< paragraph(run(question.solution.id, named="Aside"), keeps=true) >>
<% endif %>
<< body.prose(question.stem, "Restated") >>
<< charted(question) >>
<< body.prose(question.solution.working) >>
<% for part in question.parts %>
<% set indent = 440 if part.letter else 0 %>
<< body.prose(part.prompt, "Prompt", indent, keeps=true, labels=[run("(" ~ part.letter ~ ")")] if part.letter else []) >>
<< body.options(part.options, indent, false) >>
<< body.prose(part.solution.working, indent=indent) >>
<< paragraph(run("Answer: ") + body.line(part.solution.typeset) + run("   " ~ part.solution.notes, named="Aside"), "Answer", indent) >>
<% for answer, why in part.solution.slips %>
<< body.prose(why, "Note", indent, opening=run("If you got ", ["em"]) + body.line(answer) + run(": ")) >>
<% endfor %>
<% endfor %>
<% if question.solution.figure %>
<< paragraph(body.drawing(question.solution.figure, "A plot of the distribution", 92), "Figure", keeps=true) >>
<< body.prose(question.solution.caption, "Caption") >>
<% endif %>
<% endfor %>
