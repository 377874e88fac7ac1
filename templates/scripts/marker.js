// Marks numbers and options as the Python marker does. One table of cases tests both.

const LONGEST_ANSWER = 500;

// The certain readings, or else the usual one.
function likeliest(readings) {
  const certain = readings.filter((reading) => !reading.doubt);
  return certain.length ? certain : readings.slice(0, 1);
}

// The value that follows from the student's own earlier numbers, if any differs from its key.
function followedValue({ formula, inputs }, earlier) {
  const names = new Map(NAMES), own = [];
  for (const { name, label, key } of inputs) {
    const correct = evaluate(key), source = earlier.find(({ part }) => part.label === label);
    const readings = source && unlessUnclear(() => likeliest(numberReadings(source.part, source.typed)));
    const nearer = (x, y) => (isAtMost(distance(x, correct), distance(y, correct)) ? x : y);
    names.set(name, readings?.map((x) => x.value).reduce(nearer) ?? correct);
    if (!isEqual(names.get(name), correct)) own.push(names.get(name));
  }
  const expected = own.length && own.every((x) => x[0]) && unlessUnclear(() => evaluate(formula, names));
  return expected && { expected, own };
}

// A zero, or one number copied down the page, fits many formulas and shows no working.
function follows(value, { expected, own }, places) {
  if (!value[0] || own.some((x) => isEqual(x, value))) return false;
  return isAtMost(distance(value, rounded(expected, places)), lastPlace(places));
}

// Whether it is the key rounded, or cut short, to too few places.
function isCoarseKey({ value, places }, answer) {
  if (places === null || places >= placesOf(answer) || !(value[0] || places)) return false;
  return standsFor({ value, places }, fromDecimal(answer));
}

// Right if a certain reading is right, unclear if only a possible one is, or else wrong.
function markNumber(part, typed, earlier) {
  const holds = ({ answer, range }, value) => {
    const [low, high] = (range || [answer, answer]).map(fromDecimal);
    return isAtMost(low, value) && isAtMost(value, high);
  };
  const isRight = ({ value }) => holds(part, value);
  const followed = part.rule && followedValue(part.rule, earlier);
  const isFollowed = ({ value }) => followed && follows(value, followed, part.rule.places);
  const readings = numberReadings(part, typed), certain = readings.filter((x) => !x.doubt);
  const right = certain.find(isRight) ?? certain.find(isFollowed);
  if (right) return { verdict: "right", readAs: shownNumber(right.value), slips: [], isFollowed: !isRight(right) };
  const usual = likeliest(readings), possible = readings.find((x) => isRight(x) || isFollowed(x));
  const readAs = [...new Set(usual.map(({ value }) => shownNumber(value)))].join(" or ");
  if (possible) return { verdict: "unclear", readAs, note: possible.doubt, slips: [] };
  const isCoarse = usual.some((x) => isCoarseKey(x, part.answer));
  const isCoarselyFollowed = (x) => x.places && x.places < part.rule.places && standsFor(x, followed.expected);
  return {
    verdict: "wrong",
    readAs,
    hasTooFewPlaces: isCoarse || Boolean(followed && readings.some(isCoarselyFollowed)),
    note: isCoarse ? `It agrees with the key, but not to ${placesOf(part.answer)} places.` : "",
    slips: (part.slips || []).filter((slip) => !isCoarse && usual.some(({ value }) => holds(slip, value))),
  };
}

function markOptions(part, typed) {
  const plain = rewritten(plainText(typed), RULES.optionWrapping);
  const letters = [...plain.toUpperCase().replace(/\b(AND|OPTIONS?)\b|[\s,;.&+()[\]'"]/g, "")].sort();
  const known = Object.keys(part.options || {}).join("") || "ABCDE";
  const isClear = letters.length && new Set(letters).size === letters.length
    && letters.every((x) => known.includes(x)) && (part.kind === "multi" || letters.length === 1);
  if (!isClear) throw new Unclear(`Give ${part.kind === "multi" ? "the letters of the options that you choose" : "the letter of one option"}.`);
  const isMisjudged = ({ answer }) => part.kind === "multi"
    ? letters.includes(answer) !== part.answer.includes(answer) : letters.includes(answer);
  return {
    verdict: letters.join(";") === part.answer ? "right" : "wrong",
    readAs: letters.join(", "),
    slips: (part.slips || []).filter(isMisjudged),
  };
}

// `earlier` lists the question's other answers, each as its part and what was typed.
function markPart(part, typed, earlier = []) {
  try {
    if (typed.length > LONGEST_ANSWER) throw new Unclear(`The answer has more than ${LONGEST_ANSWER} characters.`);
    return (part.kind === "number" ? markNumber : markOptions)(part, typed, earlier);
  } catch (error) {
    if (!(error instanceof Unclear)) throw error;
    if (typed.length <= LONGEST_ANSWER && saysNothing(typed)) return { verdict: "blank", slips: [] };
    return { verdict: "unclear", note: error.message, slips: [] };
  }
}
