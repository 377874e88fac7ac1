// A submitted mock: its score, where the marks and the time went, and the solutions.

const shownMarks = (marks) => String(Number(marks.toFixed(2))).replace("-", "−");
const total = (rows, field) => rows.reduce((sum, row) => sum + row[field], 0);

function clockText(seconds) {
  const pieces = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  return pieces.slice(pieces[0] ? 0 : 1).map((x, k) => String(x).padStart(k ? 2 : 1, "0")).join(":");
}

function table(caption, headings, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, String(cell))));
  return element("div", { className: "wide" }, element("table", {},
    element("caption", {}, caption), line("th", headings), ...rows.map((row) => line("td", row))));
}

function showResult(data, state) {
  const rows = data.questions.map((question, index) => {
    const [part] = question.parts, { typed, seconds } = state.items[index], mark = markPart(part, typed);
    const lost = mark.verdict === "wrong" ? part.marks * (data.penalties[part.kind] || 0) : 0;
    const earned = mark.verdict === "right" ? part.marks : -lost;
    return { question, part, typed, seconds, mark, lost, earned, full: part.marks, topic: question.topic };
  });
  const score = (own) => `${shownMarks(total(own, "earned"))} out of ${shownMarks(total(own, "full"))}`;
  const count = (verdict) => rows.filter((row) => row.mark.verdict === verdict).length;
  const topics = [...new Set(rows.map((row) => row.topic))].map((topic) => {
    const own = rows.filter((row) => row.topic === topic);
    return [topic, score(own).replaceAll(" ", "\u00a0"), clockText(total(own, "seconds"))];
  });
  const solution = ({ question, part, typed, mark, earned, seconds }) => {
    const { box } = answerField(part, typed), verdict = mark.verdict.replace("blank", "not answered");
    box.disabled = true;
    return element("details", {},
      element("summary", { className: mark.verdict }, `${part.label}: ${verdict}, ${shownMarks(earned)} of ${part.marks}, in ${clockText(seconds)}`),
      prose(question.stem), box, prose(question.working), feedback(part, mark), prose(question.figure));
  };
  const sheet = [["student", "paper", ...rows.map((x) => x.part.label)], ["me", data.code, ...rows.map((x) => x.typed)]];
  const csv = sheet.map((cells) => cells.map((cell) => `"${cell.replace(/"/g, '""')}"`)).join("\r\n");
  fill(byId("result"),
    element("h2", { id: "score", tabIndex: -1 }, `Your score: ${score(rows)}`),
    state.isTimedOut && element("p", { className: "notice" }, "Time ran out, so the test was submitted automatically."),
    element("p", {}, `${count("right")} right, ${count("wrong")} wrong and ${count("blank")} not answered. `,
      count("unclear") > 0 && `${counted(count("unclear"), "answer")} could be read in two ways, and neither earned nor lost marks. `,
      `Negative marking cost you ${shownMarks(total(rows, "lost"))}. `,
      `You took ${clockText(total(rows, "seconds"))}, which is ${clockText(total(rows, "seconds") / rows.length)} a question.`),
    table("By topic", ["Topic", "Marks", "Time"], topics),
    element("h2", {}, "Solutions"), ...rows.map(solution),
    element("div", { className: "unprinted" },
      element("h2", {}, "Keep your result"),
      element("p", {}, "To add this test to your history, save your progress and give the file to “bayesdrill progress --import”. To mark the test again, save the key and your answers, and give both files to “bayesdrill grade”."),
      element("div", { className: "row" },
        button("Save progress", () => saveProgress(data), "primary"),
        button("Save key", () => download(`mock-${data.code}-key.json`, data.key)),
        button("Save answers", () => download(`mock-${data.code}-answers.csv`, csv)),
        button("Print", () => print()))));
  byId("score").focus({ preventScroll: true });
  scrollTo(0, 0);
}

// A closed solution would not be printed.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("#result details:not([open])");
  for (const one of closed) one.open = true;
  addEventListener("afterprint", () => closed.forEach((one) => (one.open = false)), { once: true });
});
