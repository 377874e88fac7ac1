const STATUSES = {
  unvisited: "not visited", unanswered: "not answered", answered: "answered",
  marked: "marked for review", both: "answered and marked for review (scored)",
};

const DOUBLE_TAP_MS = 500;

withData((data) => {
  const name = `mock-${data.code}-${data.minutes}`;
  let state = stored(name), field, since, changedAt = 0;
  const current = () => state.items[state.at];
  const statusOf = ({ isVisited, isMarked, typed }) => isMarked ? (typed ? "both" : "marked")
    : typed ? "answered" : isVisited ? "unanswered" : "unvisited";
  const tally = (status) => state.items.filter((item) => statusOf(item) === status).length;
  const say = (text) => (byId("message").textContent = text);
  const isSitting = () => state && !state.isSubmitted;

  function keep() {
    const now = Math.min(Date.now(), state.deadline);
    current().seconds += Math.max(0, now - (since ?? now)) / 1000;
    since = now;
    store(name, state);
  }

  function showScreen() {
    byId("before").hidden = Boolean(state);
    byId("sitting").hidden = !isSitting();
    byId("result").hidden = !state?.isSubmitted;
    if (isSitting()) showQuestion();
    else if (state) showResult(data, state);
    changedAt = state ? Date.now() : 0;
  }

  function showQuestion() {
    const question = data.questions[state.at], [part] = question.parts;
    const loss = part.marks * (data.penalties[part.kind] || 0);
    current().isVisited = true;
    field = answerField(part, current().draft ?? current().typed);
    if (part.kind === "number") {
      field.inputs[0].inputMode = "none";
      field.box.append(keypad(field.inputs[0], "7 8 9 ⌫ 4 5 6 − . 1 2 3 0", "numeric"));
    }
    fill(byId("question"),
      element("h2", { tabIndex: -1 }, `Question ${state.at + 1} of ${data.questions.length}`),
      element("p", { className: "muted" }, `Marks for a right answer: +${part.marks}. For a wrong answer: ${shownMarks(-loss)}.`),
      prose(question.stem), field.box);
    showPalette();
    byId("question").firstChild.focus({ preventScroll: true });
    scrollTo(0, 0);
    changedAt = Date.now();
  }

  function showPalette() {
    fill(byId("palette"), ...state.items.map((item, index) => {
      const one = button(String(index + 1), () => goTo(index), `status ${statusOf(item)}`);
      one.setAttribute("aria-label", `Question ${index + 1}, ${STATUSES[statusOf(item)]}`);
      one.setAttribute("aria-current", index === state.at);
      return one;
    }));
    fill(byId("legend"), ...Object.entries(STATUSES).map(([status, words]) =>
      element("li", {}, element("span", { className: `status ${status}` }, String(tally(status))), words)));
  }

  function goTo(index) {
    const isUnsaved = field.read() !== current().typed;
    say(isUnsaved ? `Your change to question ${state.at + 1} was not saved.` : "");
    delete current().draft;
    keep();
    state.at = index;
    showQuestion();
    keep();
  }

  // False, if what is on the screen cannot be read. Any other doubt would give the key away.
  function saveAnswer() {
    const mark = markPart(data.questions[state.at].parts[0], field.read());
    if (mark.verdict === "unclear" && !mark.readAs) {
      say(`Your answer was not saved. ${mark.note} Correct it, or press Clear.`);
      return false;
    }
    current().typed = mark.verdict === "blank" ? "" : field.read();
    return true;
  }

  function saveAndNext(isMarked) {
    if (!saveAnswer()) return;
    current().isMarked = isMarked;
    const isLast = state.at + 1 === state.items.length;
    goTo(isLast ? 0 : state.at + 1);
    say(isLast ? "That was the last question, so you are back at the first one." : "");
  }

  function submit() {
    saveAnswer();
    state.isSubmitted = true;
    state.isTimedOut = Date.now() >= state.deadline;
    keep();
    byId("confirm").close();
    const records = data.questions.map((question, index) =>
      answerRecord(`${state.attempt}-${index}`, question, question.parts[0], state.items[index].typed, false));
    remember(records.filter((record) => record.typed));
    showScreen();
  }

  function tick() {
    if (!isSitting()) return;
    const left = Math.ceil((state.deadline - Date.now()) / 1000);
    byId("clock").textContent = clockText(Math.max(0, left));
    if (left <= 0) submit();
  }

  byId("start").onclick = () => {
    const items = data.questions.map(() => ({ typed: "", seconds: 0 }));
    state = stored(name) || { attempt: newAttempt(), deadline: Date.now() + 60000 * data.minutes, at: 0, items };
    showScreen();
    keep();
    tick();
  };
  byId("answer").onsubmit = (event) => {
    event.preventDefault();
    saveAndNext(false);
  };
  byId("mark").onclick = () => saveAndNext(true);
  byId("clear").onclick = () => {
    current().typed = current().draft = "";
    say("");
    showQuestion();
    keep();
  };
  byId("submit").onclick = () => {
    if (!saveAnswer()) return;
    keep();
    showPalette();
    byId("summary").textContent = `You have answered ${tally("answered") + tally("both")} of ${counted(state.items.length, "question")}.`;
    byId("confirm").showModal();
    changedAt = Date.now();
  };
  byId("yes").onclick = submit;
  byId("no").onclick = () => byId("confirm").close();
  // What is on the screen outlives a reload too, though it is not yet saved.
  for (const kind of ["input", "click"]) {
    byId("question").addEventListener(kind, () => {
      current().draft = field.read();
      keep();
    });
  }
  // The second tap of a double tap would fall on whatever the first has brought under the finger.
  addEventListener("click", (event) => {
    if (!event.detail || Math.abs(Date.now() - changedAt) >= DOUBLE_TAP_MS) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  addEventListener("pagehide", () => isSitting() && keep());
  // The same mock in a second tab follows this one, and so never writes over it.
  addEventListener("storage", (event) => {
    if (event.key !== `bayesdrill-${name}`) return;
    [state, since] = [stored(name), undefined];
    showScreen();
  });
  calculator(byId("calculator"));
  showScreen();
  since = state ? Date.now() : undefined;
  tick();
  setInterval(tick, 250);
});
