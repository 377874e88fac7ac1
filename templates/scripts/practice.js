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

  function partForm(part, onAnswer) {
    const field = answerField(part), result = element("div", { tabIndex: -1 });
    const finish = (typed) => {
      const mark = markPart(part, typed);
      field.box.disabled = actions.hidden = true;
      fill(result, feedback(part, mark));
      result.focus();
      onAnswer(part, typed);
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
    return element("form", { onsubmit },
      part.letter && element("h3", {}, `(${part.letter})`), field.box, actions, result);
  }

  function show() {
    const question = data.questions.find((x) => x.id === chooser.value), size = question.variants.length;
    const turn = turns[question.id] || 0, variant = question.variants[turn % size];
    const attempt = newAttempt(), ending = element("div");
    let hinted = false, left = variant.parts.length;
    const onAnswer = (part, typed) => {
      if (part.kind !== "written") remember([answerRecord(attempt, variant, part, typed, hinted)]);
      // These numbers are spent, now that an answer to them has been shown.
      turns[question.id] = turn + 1;
      store("turns", turns);
      relist(question.id);
      // The method may give away any part, so it waits for the last.
      if (--left === 0 && variant.working + variant.figure) {
        fill(ending, element("h3", {}, "The method"), prose(variant.working + variant.figure));
      }
    };
    byId("renew").onclick = () => {
      turns[question.id] = turn + 1;
      store("turns", turns);
      open();
    };
    const again = turn >= size ? ", which you have seen before" : "";
    fill(byId("question"),
      element("h2", { tabIndex: -1 }, question.title),
      element("p", { className: "muted" }, `Level ${question.level}. Variant ${(turn % size) + 1} of ${size}${again}.`),
      prose(variant.stem),
      element("details", { ontoggle: () => (hinted = true) }, element("summary", {}, "Hint"), prose(variant.hint)),
      ...variant.parts.map((part) => partForm(part, onAnswer)), ending);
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
