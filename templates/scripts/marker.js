// Marks numbers and options as the Python marker does. One table of cases tests both.

const LONGEST_ANSWER = 500;
// The zeros of the Arabic and Indian scripts. Each has its other digits after it.
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66];

function plainText(typed) {
  return typed
    .replace(/[⁰¹²³⁴-⁻]+/g, "^($&)").replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC")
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
  const scale = text.endsWith("%") ? [1n, 100n] : [1n, 1n];
  text = text.replace(/%$/, "").replace(/([\d)]) ?x ?(?=[\d(])/gi, "$1*")
    .replace(/(^|[^\d.,/^])(\d+) (\d+)\/(\d+)(?![\d.,/^])/g, (all, before, whole, top, bottom) =>
      Number(top) < Number(bottom) ? `${before}(${whole}+${top}/${bottom})` : all)
    .replace(/(^|[^\d.,])((?:\d{1,3}(?:[ ']\d{3})+|\d+)(?:[.,](?:\d{3} )*\d+)?)(?![\d.,])/g,
      (_, before, number) => before + number.replace(/[ ']/g, ""));
  return commaReadings(text).map((reading) => times(scale, evaluate(reading)));
}

function commaReadings(text) {
  const withComma = /[\d.]*,[\d.,]*/g, numbers = text.match(withComma), readings = [];
  if (!numbers) return [text];
  if (numbers.every((x) => /^([1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$/.test(x))) {
    readings.push(text.replace(/,/g, ""));
  }
  if (numbers.every((x) => /^(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+$/.test(x))) {
    readings.push(text.replace(withComma, (x) => x.replace(/\./g, "").replace(",", ".")));
  }
  if (!readings.length) throw new Unclear("Its commas are neither thousands nor a decimal point.");
  return readings;
}

function markNumber(part, plain) {
  const holds = ({ answer, range }, value) => {
    const [low, high] = (range || [answer, answer]).map(fromDecimal);
    return isAtMost(low, value) && isAtMost(value, high);
  };
  const values = readNumber(plain), right = values.find((value) => holds(part, value));
  if (right) return { verdict: "right", readAs: shownNumber(right), slips: [] };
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

function markPart(part, typed) {
  try {
    if (typed.length > LONGEST_ANSWER) throw new Unclear("It is too long.");
    const plain = plainText(typed);
    if (/^[ -]*$/.test(plain)) return { verdict: "blank", slips: [] };
    return (part.kind === "number" ? markNumber : markOptions)(part, plain);
  } catch (error) {
    if (!(error instanceof Unclear)) throw error;
    return { verdict: "unclear", note: error.message, slips: [] };
  }
}
