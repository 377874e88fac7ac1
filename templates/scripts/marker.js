// Marks numbers and options as the Python marker does. One table of cases tests both.

const LONGEST_ANSWER = 500;
// The zeros of the Arabic and Indian scripts. Each has its other digits after it.
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66];

function plainText(typed) {
  return typed
    .replace(/[⁰¹²³⁴-⁻⁽⁾]+/g, "^($&)").replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC")
    .replace(/[−–—‐‑]/g, "-").replace(/[×·⋅∗]/g, "*").replace(/[÷⁄∕]/g, "/")
    .replace(/[\u200b\u200e\u200f\ufeff]/g, "")
    .replace(/[^\0-\x7f]/g, (letter) => {
      const values = ZEROS.map((zero) => letter.charCodeAt(0) - zero);
      return values.find((value) => value >= 0 && value < 10) ?? letter;
    })
    .replace(/\s+/g, " ").trim();
}

// Every value that the text can mean: 3,145 has two.
function readNumber(plain) {
  let text = plain.replace(/^['=≈ ]+/, "");
  if (/^(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4}))$/.test(text)) {
    throw new Unclear("It looks like a date.");
  }
  const scale = text.endsWith("%") ? lastPlace(2) : ONE;
  text = text.replace(/%$/, "").replace(/([\d)]) ?x ?(?=[\d(])/gi, "$1*")
    .replace(/(^|[^\d.,/^])(\d+) (\d+)\/(\d+)(?![\d.,/^])/g, (all, before, whole, top, bottom) =>
      Number(top) < Number(bottom) ? `${before}(${whole}+${top}/${bottom})` : all)
    .replace(/(^|[^\d.,])((?:\d{1,3}(?:[ ']\d{3})+|\d+)(?:[.,](?:\d{3} )*\d+)?)(?![\d.,])/g,
      (_, before, number) => before + number.replace(/[ ']/g, ""));
  return commaReadings(text).map((reading) => times(scale, evaluate(reading)));
}

function commaReadings(text) {
  const withComma = /[\d.]*,[\d.,]*/g, numbers = text.match(withComma), readings = [];
  if (!numbers || /(min|max|binomial) ?\(/i.test(text)) return [text];
  if (numbers.every((x) => /^([1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$/.test(x))) {
    readings.push(text.replace(/,/g, ""));
  }
  if (numbers.every((x) => /^(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+$/.test(x))) {
    readings.push(text.replace(withComma, (x) => x.replace(/\./g, "").replace(",", ".")));
  }
  if (!readings.length) throw new Unclear("Its commas are neither thousands nor a decimal point.");
  return readings;
}

// Only the unit that the prompt asks for. Any other might change the number's meaning.
function withoutUnit(plain, prompt = "") {
  const [, number, unit] = /^(.*\d) ?([A-Za-z][A-Za-z/ ]*?)\.?$/.exec(plain) || [];
  const isAsked = unit && new RegExp(`\\bin ${unit}s?[.,?]`).test(prompt.replace(/\s+/g, " "));
  return isAsked ? number : plain;
}

// Of `mean = 9/14 = 0.643`. Sides that are numbers must agree, to the last one's rounding.
function lastSide(text) {
  const sides = text.split(/[=≈]/).map((side) => side.trim()), last = sides.pop();
  const readings = readNumber(last), decimals = (last.split(/[.,]/)[1] ?? "").replace(/\D/g, "");
  const slack = lastPlace(decimals.length + (last.includes("%") ? 2 : 0));
  const agrees = (value) =>
    readings.some((x) => isAtMost(distance(value, x), least(slack, over(absolute(x), [20n, 1n]))));
  sides.forEach((side, index) => {
    // Only the first side may be a name, and it holds no other answer.
    const mayBeName = !index && !/(^|[^\p{L}\p{N}_(.])\d/u.test(side.replace(/\(.*\)/, ""));
    const values = mayBeName ? unlessUnclear(() => readNumber(side)) : readNumber(side);
    if (values && !values.some(agrees)) throw new Unclear("Its two sides are not equal.");
  });
  return readings;
}

function unlessUnclear(compute) {
  try {
    return compute();
  } catch (error) {
    if (!(error instanceof Unclear)) throw error;
  }
}

function readingsOf(part, plain) {
  const text = withoutUnit(plain, part.prompt);
  return /.[=≈]/.test(text) ? lastSide(text) : readNumber(text);
}

// Whether a value is rightly worked from the student's own earlier numbers.
function follows(value, { formula, inputs, places }, earlier) {
  const names = new Map(NAMES), own = [];
  for (const { name, label, key } of inputs) {
    const correct = evaluate(key), source = earlier.find(({ part }) => part.label === label);
    const readings = source && unlessUnclear(() => readingsOf(source.part, plainText(source.typed)));
    const nearer = (x, y) => (isAtMost(distance(x, correct), distance(y, correct)) ? x : y);
    names.set(name, readings?.reduce(nearer) ?? correct);
    if (!isEqual(names.get(name), correct)) own.push(names.get(name));
  }
  // A zero, or one number copied down the page, fits many formulas and shows no working.
  if (!own.length || [value, ...own].some((x) => !x[0]) || own.some((x) => isEqual(x, value))) return false;
  const expected = unlessUnclear(() => evaluate(formula, names));
  return expected && isAtMost(distance(value, rounded(expected, places)), lastPlace(places));
}

function markNumber(part, plain, earlier) {
  const holds = ({ answer, range }, value) => {
    const [low, high] = (range || [answer, answer]).map(fromDecimal);
    return isAtMost(low, value) && isAtMost(value, high);
  };
  const values = readingsOf(part, plain), right = values.find((value) => holds(part, value));
  if (right) return { verdict: "right", readAs: shownNumber(right), slips: [] };
  const followed = part.rule && values.find((value) => follows(value, part.rule, earlier));
  if (followed) return { verdict: "right", readAs: shownNumber(followed), slips: [], isFollowed: true };
  return {
    verdict: "wrong",
    readAs: values.map((value) => shownNumber(value)).join(" or "),
    slips: (part.slips || []).filter((slip) => values.some((value) => holds(slip, value))),
  };
}

function markOptions(part, plain) {
  const letters = [...plain.toUpperCase().replace(/\b(AND|OPTIONS?)\b|[\s,;.&+()[\]'"]/g, "")].sort();
  const known = Object.keys(part.options || {}).join("") || "ABCDE";
  const isClear = letters.length && new Set(letters).size === letters.length
    && letters.every((x) => known.includes(x)) && (part.kind === "multi" || letters.length === 1);
  if (!isClear) throw new Unclear("Expected option letters.");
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
    if (typed.length > LONGEST_ANSWER) throw new Unclear("It is too long.");
    const plain = plainText(typed);
    if (/^[ -]*$/.test(plain)) return { verdict: "blank", slips: [] };
    return (part.kind === "number" ? markNumber : markOptions)(part, plain, earlier);
  } catch (error) {
    if (!(error instanceof Unclear)) throw error;
    return { verdict: "unclear", note: error.message, slips: [] };
  }
}
