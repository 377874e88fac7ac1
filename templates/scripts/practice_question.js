// The practice page's screen for one question. It is drawn afresh from the stored state after each step.

const VERDICT_WORDS = { right: "right", wrong: "wrong", blank: "you looked at the solution" };

// `place` is the address of this screen, and `next` that of the question after it.
// `isArrival` says that the student has just come to it, and has not taken a step here.
function questionScreen(question, topic, place, next, isArrival) {
  const standing = standings()(question);
  const first = standing.tries.find((x) => x.saved.attempt === place.try) ?? standing.current
    ?? tryState(newTry(firstVariant(question)), question);
  // Typing is saved without drawing the screen again, so each step reads the try anew.
  const now = () => standings()(question).tries.find((x) => x.saved.attempt === first.saved.attempt) ?? first;
  const { saved, variant, closed, isFinished } = first;
  const lessonLink = () => topic.lesson
    && element("p", {}, link(`Read the lesson: ${topic.title}`, { ...place, lesson: topic.id }));

  // The solutions build on the shared working, so they are shown or folded together. That working may
  // give away the parts that are still open, so until those are closed it waits to be asked for.
  function working(part) {
    const isFirst = part === variant.parts.find((x) => closed.has(x.label));
    if (!variant.working || isFinished || saved.sawWorking) {
      return element("div", {}, isFirst && prose(variant.working), prose(part.solution));
    }
    const reveal = () => {
      saveTry(saved, () => ({ sawWorking: true }));
      showResult(part);
    };
    return element("div", {}, button("Show the working", reveal),
      element("p", { className: "muted" }, "It may give away the other parts, so it counts as a hint for them."));
  }

  function showResult(part) {
    drawScreen();
    const result = byId(`result-${part.label}`);
    result.focus({ preventScroll: true });
    result.querySelector("p").scrollIntoView({ block: "nearest" });
  }

  function closedPart(part) {
    const { box } = answerField(part, first.answers.find((x) => x.label === part.label)?.typed);
    const mark = recordedMark(first, part), isMiss = mark.verdict !== "right" && part.kind !== "written";
    box.disabled = true;
    return [box, element("div", { id: `result-${part.label}`, tabIndex: -1 },
      feedback(part, mark, working(part)), isMiss && lessonLink())];
  }

  function openPart(part, form) {
    const field = answerField(part, saved.drafts[part.label]), message = element("p", { className: "again" });
    message.setAttribute("role", "status");
    const close = () => closePart(now(), part, field.read());
    form.oninput = () => saveTry(saved, ({ drafts }) => ({ drafts: { ...drafts, [part.label]: field.read() } }));
    form.onsubmit = (event) => {
      event.preventDefault();
      const mark = markPart(part, field.read(), checkedBefore(now(), part));
      if (isMarkable(mark)) {
        close();
        return showResult(part);
      }
      const advice = mark.hasTooFewPlaces
        ? `That is rounded too far. Give ${counted(placesOf(part.answer), "decimal place")}, and check again.`
        : mark.note && `${mark.note} Try again.`;
      message.textContent = advice ? `${advice} This does not count as a wrong answer.` : "Give an answer first.";
      message.scrollIntoView({ block: "nearest" });
    };
    const solve = () => {
      close();
      if (variant.working) saveTry(saved, () => ({ sawWorking: true }));
      showResult(part);
    };
    return [field.box, element("div", { className: "row" },
      part.kind !== "written" && element("button", { className: "primary" }, "Check"), button("Solution", solve)), message];
  }

  function partForm(part) {
    const form = element("form", {}, part.letter && element("h3", {}, `(${part.letter})`));
    form.append(...(closed.has(part.label) ? closedPart(part) : openPart(part, form)));
    return form;
  }

  const other = nextVariant(standing, variant), isMissed = outcome(first.answers) === "missed";
  const renew = (className) => (other || isFinished) && button(other ? "New numbers" : "Start again", () => {
    // The try on the screen is stored too, so that its numbers count as seen.
    saveTry(saved);
    saveTry(newTry(other ?? following(question.variants, variant)));
    goTo({ ...place, try: "" });
  }, className);
  const hint = element("details", { open: saved.hinted }, element("summary", {}, "Hint"), prose(variant.hint));
  hint.firstChild.onclick = () => isFinished || saveTry(saved, () => ({ hinted: true }));
  const isRepeat = standing.tries.some((x) => x !== first && x.variant === variant && x.closed.size);
  const size = question.variants.length;
  return [
    heading(question.title),
    element("p", { className: "muted" }, `Level ${question.level}. `,
      size > 1 && `Variant ${question.variants.indexOf(variant) + 1} of ${size}${isRepeat ? ", which you have seen before" : ""}. `,
      !other && "This page has no other variant of this question with different answers. ",
      !closed.size && { right: "You got it right last time.", missed: "You did not get it right last time." }[standing.result]),
    // Above the parts, this would push them down the screen as the last one is closed.
    isFinished && isArrival && element("div", { className: "reopened" },
      element("p", {}, "You have finished this question. Your answers and the working are below."), renew(isMissed ? "primary" : "")),
    element("article", { id: "question" }, prose(variant.stem),
      variant.parts.some((x) => x.kind === "number") && element("p", { className: "muted" }, byId("rule").textContent),
      hint, ...variant.parts.map(partForm),
      isFinished && prose(variant.figure)),
    element("div", { className: "row ruled" }, renew(), next && button("Next", () => goTo(next), "primary")),
    earlierTries(standing, first, place),
  ];
}

const following = (items, item) => items[(items.indexOf(item) + 1) % items.length];

// Every other try, the latest first. Those from a mock or another page have only their record.
function earlierTries({ attempts, tries }, shown, place) {
  const begun = new Map(tries.filter((x) => x.isBegun).map((x) => [x.saved.attempt, x]));
  const listed = [...new Set([...attempts.keys(), ...begun.keys()])].filter((x) => x !== shown.saved.attempt)
    .map((attempt) => ({ attempt, time: attempts.get(attempt)?.at(-1).time ?? begun.get(attempt).saved.started }))
    .sort(byTime("time")).reverse();
  const line = ({ label, verdict, typed, slip, parts }) => element("p", {},
    parts > 1 ? `Part (${label.at(-1)}): ` : "Result: ", `${VERDICT_WORDS[verdict]}. `, typed && `Your answer was ${typed}. `, slip);
  const item = ({ attempt, time }) => element("li", {},
    element("strong", {}, new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
    ...(attempts.get(attempt) ?? []).map(line),
    begun.has(attempt) && link("Open this try", { ...place, try: attempt }));
  return listed.length && element("details", { id: "earlier" },
    element("summary", {}, `Your other tries (${listed.length})`), element("ul", { className: "list" }, ...listed.map(item)));
}
