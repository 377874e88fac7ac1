// Loads a saved progress file. All of it is checked before any of it is merged.

const LARGEST_FILE = 50e6;

class WrongFile extends Error {}

const isText = (x) => typeof x === "string" && x.length <= 5000;
const isFlag = (x) => typeof x === "boolean";
const isRecord = (x) => x !== null && typeof x === "object" && !Array.isArray(x);
const isTime = (x) => isText(x) && /^(19[7-9]\d|2\d{3})-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(x)
  && Date.parse(x) >= 0 && new Date(x.slice(0, 10)).getUTCDate() === Number(x.slice(8, 10));

const ANSWER_FIELDS = {
  attempt: isText, label: isText, question: isText, time: isTime, typed: isText, slip: isText, hinted: isFlag,
  parts: (x) => Number.isInteger(x) && x >= 1 && x <= 26,
  verdict: (x) => ["right", "wrong", "blank"].includes(x),
};
const TRY_FIELDS = {
  attempt: isText, question: isText, variant: isText, started: isTime, hinted: isFlag, sawWorking: isFlag,
  drafts: (x) => isRecord(x) && Object.values(x).every(isText),
  read: (x) => Array.isArray(x) && x.every(isText),
};

function checkedRecords(records, noun, fields, defaults = {}) {
  return records.map((record, index) => Object.fromEntries(Object.entries(fields).map(([name, isValid]) => {
    const value = record?.[name] ?? defaults[name];
    if (!isValid(value)) throw new WrongFile(`is damaged: ${noun} ${index + 1} has no valid “${name}”.`);
    return [name, value];
  })));
}

async function readProgress(file, format) {
  if (file.size > LARGEST_FILE) throw new WrongFile(`is over the limit of ${LARGEST_FILE / 1e6} MB.`);
  const text = await file.text().catch(() => {
    throw new WrongFile("could not be opened.");
  });
  const other = new WrongFile("was not made by Save progress, or is incomplete. Look for a file named bayesdrill-progress.json.");
  let saved;
  try {
    saved = JSON.parse(text);
  } catch {
    throw other;
  }
  if (saved?.format > format) throw new WrongFile("is from a later release of bayesdrill. Load it into a newer page.");
  if (saved?.format !== format || ![saved.answers, saved.tries ?? []].every(Array.isArray)) throw other;
  return {
    answers: checkedRecords(saved.answers, "answer", ANSWER_FIELDS, { typed: "", slip: "", hinted: false }),
    tries: checkedRecords(saved.tries ?? [], "try", TRY_FIELDS),
  };
}

// If one part of one try was answered on two devices, the second answer becomes an attempt of its own.
function mergedAnswers(own, given) {
  const identity = (x) => JSON.stringify([x.attempt.split("@")[0], x.label, Date.parse(x.time)]);
  const place = (x) => JSON.stringify([x.attempt, x.label]);
  const merged = [...own], known = new Set(own.map(identity)), taken = new Set(own.map(place));
  for (const answer of given) {
    if (known.has(identity(answer))) continue;
    merged.push(taken.has(place(answer)) ? { ...answer, attempt: `${answer.attempt}@${answer.time}` } : answer);
    known.add(identity(answer));
    taken.add(place(answer));
  }
  return merged.sort(byTime("time"));
}

// Where both have text in one box, this browser's stays.
function mergedTries(own, given) {
  return [...grouped([...own, ...given], "attempt").values()].map((copies) => ({
    ...copies[0],
    drafts: Object.fromEntries(copies.flatMap((x) => Object.entries(x.drafts)).filter(([, text]) => text).reverse()),
    read: [...new Set(copies.flatMap((x) => x.read))],
    hinted: copies.some((x) => x.hinted),
    sawWorking: copies.some((x) => x.sawWorking),
  })).sort(byTime("started"));
}

// Gives a message that says what happened.
async function loadProgress(file, data) {
  try {
    const given = await readProgress(file, data.format), own = pastAnswers();
    const answers = mergedAnswers(own, given.answers), ids = new Set(data.questions.map((x) => x.id));
    store("answers", answers);
    store("tries", mergedTries(storedTries(), given.tries));
    const elsewhere = given.answers.filter((x) => !ids.has(x.question)).length;
    return `Added ${counted(answers.length - own.length, "new answer")}, of ${given.answers.length} saved.`
      + (elsewhere ? ` The file has ${counted(elsewhere, "answer")} to questions that are not on this page. Those are kept too.` : "");
  } catch (error) {
    if (!(error instanceof WrongFile)) throw error;
    return `Nothing was loaded, and your progress is unchanged. ${file.name} ${error.message}`;
  }
}
