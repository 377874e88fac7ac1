withData((data) => {
  const [topics, chooser] = [byId("topic"), byId("choose")];
  const turns = stored("turns") || {};
  const listed = () => data.questions.filter((x) => !topics.value || x.topic === topics.value);

  // For each question tried: whether its latest try had nothing wrong.
  function standing() {
    const latest = new Map();
    for (const { question, attempt, verdict, parts } of pastAnswers()) {
      const earlier = latest.get(question), own = earlier?.attempt === attempt ? earlier.verdicts : [];
      latest.set(question, { attempt, parts, verdicts: [...own, verdict] });
    }
    return (id) => {
      const { verdicts, parts } = latest.get(id) || { verdicts: [] };
      return verdicts.some((x) => x !== "right") ? "✗ " : verdicts.length === parts ? "✓ " : "";
    };
  }

  function relist(chosen) {
    const signOf = standing(), signs = listed().map((x) => signOf(x.id));
    fill(chooser, ...listed().map((x, k) => new Option(signs[k] + x.title, x.id, false, x.id === chosen)));
    const count = (sign) => signs.filter((one) => one === sign).length;
    byId("tally").textContent = `${count("✓ ")} right, ${count("✗ ")} to try again, ${count("")} to do.`;
  }

  // `markOf` gives the part's mark, once `onAnswer` has had its answer.
  function partForm(part, field, markOf, onAnswer) {
    const result = element("div", { tabIndex: -1 });
    const close = () => {
      field.box.disabled = actions.hidden = true;
      fill(result, feedback(part, markOf(part)));
    };
    const finish = (typed) => {
      onAnswer(part, typed);
      close();
      result.focus();
    };
    const actions = element("div", { className: "row" },
      part.kind !== "written" && element("button", { className: "primary" }, "Check"),
      button("Solution", () => finish("")));
    const onsubmit = (event) => {
      event.preventDefault();
      const mark = markPart(part, field.read());
      if (mark.verdict === "right" || mark.verdict === "wrong") finish(field.read());
      else fill(result, element("p", {}, mark.note ? `${mark.note} Try again.` : "Give an answer first."));
    };
    result.setAttribute("aria-live", "polite");
    if (markOf(part)) close();
    return element("form", { onsubmit },
      part.letter && element("h3", {}, `(${part.letter})`), field.box, actions, result);
  }

  function show() {
    const question = data.questions.find((x) => x.id === chooser.value), size = question.variants.length;
    const turn = turns[question.id] || 0, variant = question.variants[turn % size];
    const begun = stored(`work-${question.id}`), ending = element("div");
    // Another page may have this question with other numbers.
    const asked = variant.stem.slice(0, 2000) + variant.parts.map((part) => part.answer);
    const work = begun?.asked === asked ? begun : { asked, attempt: newAttempt(), hinted: false, typed: {}, others: {} };
    const fields = new Map(variant.parts.map((part) => [part, answerField(part, work.typed[part.label])]));
    const earlierOf = ({ label }) => variant.parts.map((part, k) => ({ part, typed: work.others[label][k] }));
    const markOf = (part) => part.label in work.typed && markPart(part, work.typed[part.label], earlierOf(part));
    const moveOn = () => {
      turns[question.id] = turn + 1;
      store("turns", turns);
      store(`work-${question.id}`, null);
    };
    const onAnswer = (part, typed) => {
      work.typed[part.label] = typed;
      // Parts may be checked in any order, so a part follows from the boxes as they stood then.
      work.others[part.label] = variant.parts.map((one) => work.typed[one.label] ?? fields.get(one).read());
      if (part.kind !== "written") {
        remember([answerRecord(work.attempt, variant, part, typed, work.hinted, earlierOf(part))]);
      }
      store(`work-${question.id}`, work);
      relist(question.id);
      if (Object.keys(work.typed).length < variant.parts.length) return;
      moveOn();
      // The method may give away any part, so it waits for the last.
      const method = prose(variant.working + variant.figure);
      if (method) fill(ending, element("h3", {}, "The method"), method);
    };
    byId("renew").onclick = () => {
      moveOn();
      open();
    };
    const again = turn >= size ? ", which you have seen before" : "";
    fill(byId("question"),
      element("h2", { tabIndex: -1 }, question.title),
      element("p", { className: "muted" }, `Level ${question.level}. Variant ${(turn % size) + 1} of ${size}${again}.`),
      prose(variant.stem),
      element("details", { ontoggle: () => (work.hinted = true) }, element("summary", {}, "Hint"), prose(variant.hint)),
      ...variant.parts.map((part) => partForm(part, fields.get(part), markOf, onAnswer)), ending);
    store("place", { topic: topics.value, question: question.id });
  }

  function open() {
    show();
    byId("question").firstChild.focus();
  }

  function move(step) {
    chooser.selectedIndex = (chooser.selectedIndex + step + chooser.length) % chooser.length;
    open();
  }

  const place = stored("place") || {};
  for (const topic of new Set(data.questions.map((x) => x.topic))) {
    topics.append(new Option(topic, topic, false, topic === place.topic));
  }
  topics.onchange = () => {
    relist();
    show();
  };
  chooser.onchange = show;
  byId("previous").onclick = () => move(-1);
  byId("next").onclick = () => move(1);
  byId("save").onclick = () => saveProgress(data);
  relist(place.question);
  show();
});
