// A student's state, which is two stored lists, oldest first. All else is worked out from them.
//
// `answers` has a record for each marked part that was closed. The mock adds to it too.
// `tries` has an entry for each try at a variant: the text in its boxes, and what was looked at.
// A try and its answers share an `attempt`. Nothing is ever taken out of either list.

const newTry = (variant) => ({
  attempt: newAttempt(), question: variant.id, variant: variant.digest, started: new Date().toISOString(),
  drafts: {}, read: [], hinted: false, sawWorking: false,
});

// `change` gives the fields to alter. It sees the stored try, which another tab may have moved on.
function saveTry(one, change = () => ({})) {
  const tries = storedTries();
  let saved = tries.find((x) => x.attempt === one.attempt);
  if (!saved) tries.push((saved = one));
  Object.assign(saved, change(saved));
  store("tries", tries);
}

function grouped(items, field) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(item[field])) groups.set(item[field], []);
    groups.get(item[field]).push(item);
  }
  return groups;
}

// As in the drill, a try that was left half done, with nothing wrong, shows nothing.
function outcome(answers) {
  if (answers.some((x) => x.verdict !== "right")) return "missed";
  return answers.length && answers.length >= answers[0].parts ? "right" : null;
}

// Gives a function that says where the student stands with a question, as things are stored now.
function standings() {
  const [allAnswers, allTries] = [pastAnswers(), storedTries()].map((x) => grouped(x, "question"));
  return (question) => {
    const answers = allAnswers.get(question.id) ?? [], attempts = grouped(answers, "attempt");
    // Another page may have set this question with other numbers. Those tries cannot be opened here.
    const tries = (allTries.get(question.id) ?? []).map((saved) => tryState(saved, question, attempts))
      .filter((x) => x.variant);
    const last = answers.findLast((x) => outcome(attempts.get(x.attempt)));
    const result = last ? outcome(attempts.get(last.attempt)) : tries.some((x) => x.isFinished) ? "read" : "new";
    const current = tries.at(-1);
    return { question, attempts, tries, current, result, time: last?.time, isBegun: current?.isBegun && !current.isFinished };
  };
}

function tryState(saved, question, attempts = new Map()) {
  const variant = question.variants.find((x) => x.digest === saved.variant);
  const answers = attempts.get(saved.attempt) ?? [];
  const closed = new Set([...answers.map((x) => x.label), ...saved.read]);
  return {
    saved, variant, answers, closed,
    isFinished: variant?.parts.every((part) => closed.has(part.label)),
    isBegun: closed.size > 0 || saved.hinted || Object.values(saved.drafts).some(Boolean),
  };
}

// What is half done; then what was missed, the oldest first; then what is new, in the topic last worked on.
function whatNext(all) {
  const latest = pastAnswers().at(-1)?.question, topic = all.find((x) => x.question.id === latest)?.question.topic;
  const waiting = (result) => all.filter((x) => x.result === result && !x.isBegun);
  return {
    begun: all.filter((x) => x.isBegun),
    missed: waiting("missed").sort(byTime("time")),
    fresh: waiting("new").sort((x, y) => (y.question.topic === topic) - (x.question.topic === topic)),
  };
}

const byTime = (field) => (x, y) => Date.parse(x[field]) - Date.parse(y[field]);

// The variant for "New numbers", or nothing if no other has different answers. One that repeats none
// of the numerical answers is preferred, and then the one that was seen longest ago.
function nextVariant({ question, tries }, shown) {
  const repeats = (variant) => variant.parts.filter((part, k) => part.value === shown.parts[k]?.value);
  const others = question.variants.filter((x) => repeats(x).length < x.parts.length);
  const wholly = others.filter((x) => !repeats(x).some((part) => part.kind === "number"));
  const seen = (variant) => tries.findLastIndex((x) => x.variant === variant);
  return (wholly.length ? wholly : others).sort((x, y) => seen(x) - seen(y))[0];
}

// Follow-through uses the answers that were checked before this one, and no others.
function checkedBefore({ variant, answers }, part) {
  const place = answers.findIndex((x) => x.label === part.label);
  return answers.slice(0, place < 0 ? undefined : place).filter((x) => x.verdict !== "blank")
    .map(({ label, typed }) => ({ part: variant.parts.find((x) => x.label === label), typed }))
    .filter((x) => x.part);
}

// A closed part's mark. The verdict that was recorded stands.
function recordedMark(state, part) {
  const answer = state.answers.find((x) => x.label === part.label);
  if (!answer) return { verdict: "blank", slips: [] };
  const mark = markPart(part, answer.typed, checkedBefore(state, part));
  return mark.verdict === answer.verdict ? mark : { verdict: answer.verdict, note: mark.note, slips: [] };
}

const isMarkable = (mark) => mark.verdict === "right" || (mark.verdict === "wrong" && !mark.hasTooFewPlaces);

// Records what was typed. If that cannot be marked, the student gave up and looked.
function closePart(state, part, typed) {
  const { saved, variant } = state, earlier = checkedBefore(state, part);
  if (state.closed.has(part.label)) return;
  saveTry(saved, ({ read }) => ({ read: part.kind === "written" ? [...read, part.label] : read }));
  if (part.kind === "written") return;
  const record = answerRecord(saved.attempt, variant, part, typed, saved.hinted || saved.sawWorking, earlier);
  remember([isMarkable(markPart(part, typed, earlier)) ? record : { ...record, verdict: "blank" }]);
}

// Release 0.1.0 stored a half-done question as `work-ID`, and each question's next variant in `turns`.
function adoptFirstFormat(questions) {
  const known = new Set(storedTries().map((x) => x.attempt));
  for (const { id, variants } of questions) {
    const work = stored(`work-${id}`);
    if (!work || known.has(work.attempt)) continue;
    const variant = variants.find((x) => x.stem.slice(0, 2000) + x.parts.map((part) => part.answer) === work.asked);
    if (!variant) continue;
    const read = variant.parts.filter((x) => x.kind === "written" && x.label in work.typed).map((x) => x.label);
    const boxes = Object.values(work.others).at(-1) ?? [];
    const drafts = Object.fromEntries(boxes.map((typed, k) => [variant.parts[k].label, typed]));
    saveTry({ ...newTry(variant), attempt: work.attempt, hinted: work.hinted, read, drafts });
  }
}

const firstVariant = ({ id, variants }) => variants[(stored("turns")?.[id] ?? 0) % variants.length];
