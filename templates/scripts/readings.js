// Typed text to its plausible readings, by the steps and the RULES of the Python reader.
// A reading has a `value`, the `places` that it was written to, and a `doubt` unless it is certain.

// The zeros of the Arabic and Indian scripts. Each has its other digits after it.
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66];

const compiled = new Map();
function everywhere(source) {
  if (!compiled.has(source)) compiled.set(source, new RegExp(source, "gi"));
  return compiled.get(source);
}
const pattern = (name) => everywhere(RULES.patterns[name]);
const firstMatch = (name, text) => text.matchAll(pattern(name)).next().value;
const applied = (text, [source, result]) => text.replace(everywhere(source), result.replace(/\\(\d)/g, "$$0$1"));
const doubted = (readings, doubt) => readings.map((reading) => ({ ...reading, doubt }));

function unlessUnclear(compute) {
  try {
    return compute();
  } catch (error) {
    if (!(error instanceof Unclear)) throw error;
  }
}

function plainText(typed) {
  return typed
    .replace(/[⁰¹²³⁴-⁻⁽⁾]+/g, "^($&)").replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC")
    .replace(/[^\0-\x7f]/g, (letter) => {
      const values = ZEROS.map((zero) => letter.charCodeAt(0) - zero);
      return values.find((value) => value >= 0 && value < 10) ?? letter;
    })
    .replace(pattern("raisedPoint"), "$1.")
    .replace(/[−–—‐‑]/g, "-").replace(/[×·⋅∙•∗]/g, "*").replace(/[÷⁄∕]/g, "/")
    .replace(/∼/g, "~").replace(/≤/g, "<=").replace(/≥/g, ">=").replace(/≠/g, "!=")
    .replace(/[\u200b\u200e\u200f\ufeff]/g, "")
    .replace(/\s+/g, " ").trim();
}

// The text once no rule changes it. An earlier rule always has the first turn.
function rewritten(text, rules) {
  for (let turns = text.length; turns; turns--) {
    const rule = rules.find(([source]) => text.search(everywhere(source)) >= 0);
    if (!rule) break;
    text = applied(text, rule).trim();
  }
  return text;
}

// The usual readings, and then those of what each combination of the doubts makes of the text.
function withDoubts(text, doubts, read) {
  const notes = new Map([[text, ""]]);
  for (const rule of doubts) {
    for (const spelling of [...notes.keys()].map((known) => applied(known, rule))) {
      if (!notes.has(spelling)) notes.set(spelling, rule[2]);
    }
  }
  return [...notes].flatMap(([spelling, doubt]) =>
    doubt ? doubted(unlessUnclear(() => read(spelling)) ?? [], doubt) : read(spelling));
}

function saysNothing(typed) {
  const texts = [plainText(typed), rewritten(plainText(typed), RULES.wrapping)];
  return texts.some((text) => firstMatch("nothing", text) || firstMatch("noAnswer", text));
}

// The text with all that is inside brackets blanked out.
function masked(text) {
  let depth = 0;
  return text.replace(/[^]/g, (letter) => {
    if (depth && ")]}".includes(letter)) depth--;
    const shown = depth ? "_" : letter;
    if ("([{".includes(letter)) depth++;
    return shown;
  });
}

function splitOutsideBrackets(text, name) {
  const pieces = [];
  let start = 0;
  for (const found of masked(text).matchAll(pattern(name))) {
    pieces.push(text.slice(start, found.index).trim());
    start = found.index + found[0].length;
  }
  return [...pieces, text.slice(start).trim()];
}

// Every value that bare text can mean: 3,145 has two.
function readNumber(plain) {
  const bare = plain.replace(/^['=≈ ]+/, "");
  if (firstMatch("date", bare)) throw new Unclear("It looks like a date or a time.");
  const text = rewritten(bare, RULES.spellings)
    .replace(pattern("mixed"), (all, whole, top, bottom) =>
      Number(top) < Number(bottom) ? `(${whole}+${top}/${bottom})` : all)
    .replace(pattern("spaced"), (number) => number.replace(/[ ']/g, ""));
  return commaReadings(text).map((reading) => evaluate(reading));
}

function commaReadings(text) {
  const numbers = text.match(pattern("withComma")), readings = [];
  if (!numbers || firstMatch("arguments", text)) return [text];
  if (numbers.every((x) => firstMatch("commaGroups", x))) readings.push(text.replace(/,/g, ""));
  if (numbers.every((x) => firstMatch("decimalComma", x))) {
    readings.push(text.replace(pattern("withComma"), (x) => x.replace(/\./g, "").replace(",", ".")));
  }
  if (!readings.length) throw new Unclear("Its commas neither separate thousands nor stand for a decimal point.");
  return readings;
}

// Whether the prompt names the unit. Any other might change the number's meaning.
function asksFor(prompt, unit) {
  if (/^(%|per ?cent)$/i.test(unit)) return firstMatch("asksPercent", prompt);
  return new RegExp(`\\bin ${unit}s?[.,?]|(ow many|number of) ${unit} `).test(prompt);
}

function placesOf(text) {
  const decimal = firstMatch("decimal", text), [, digits = "", exponent = 0, percent] = decimal ?? [];
  return decimal ? Math.max(0, digits.length - exponent + 2 * percent.length) : null;
}

// Whether a reading is that number: exactly, rounded, or cut short after its point.
function standsFor({ value, places }, number) {
  if (places === null) return isEqual(value, number);
  const unit = lastPlace(places), cut = [(number[0] * unit[1]) / number[1], unit[1]];
  return (places > 0 && isEqual(value, cut)) || isAtMost(times([2n, 1n], distance(value, number)), unit);
}

function agree(one, other) {
  const gap = distance(one.value, other.value);
  const isNear = [one, other].some(({ value }) => isAtMost(times([20n, 1n], gap), absolute(value)));
  return isNear && (standsFor(one, other.value) || standsFor(other, one.value));
}

function isHedge(one, other) {
  const isRounded = (one.places === null && other.places) || (other.places === null && one.places);
  return !(isRounded ? agree(one, other) : isEqual(one.value, other.value));
}

// All the readings of a number. Throws Unclear if it has no usual one.
function numberReadings(part, typed) {
  const prompt = (part.prompt ?? "").replace(/\s+/g, " "), { notes } = RULES;
  const unwrapped = (text) => rewritten(text, RULES.numberWrapping);

  function numerals(text) {
    const unit = firstMatch("unit", text), ratio = firstMatch("ratio", text);
    if (unit && asksFor(prompt, unit[2])) text = unit[1];
    else if (ratio && firstMatch("asksRatio", prompt)) text = `${ratio[1]}/${ratio[2]}`;
    return readNumber(text).map((value) => ({ value, places: placesOf(text) }));
  }

  // Every side counts, but none is a second chance: all must bear it out.
  function restated(sides) {
    if (sides.length === 1) return sides[0];
    if (!sides.slice(1).every((side, k) => side.some((x) => sides[k].some((y) => agree(x, y))))) {
      throw new Unclear(notes.unequal);
    }
    const found = [...sides].reverse().flat().map((x) =>
      sides.every((side) => side.some((y) => agree(x, y))) ? x : { ...x, doubt: notes.unequal });
    const isFine = ({ places }) => places === null || places >= placesOf(part.answer);
    if (!found.some((x) => isFine(x) && !x.doubt)) return found;
    return [...found.filter(isFine), ...doubted(found.filter((x) => !isFine(x)), notes.coarse)];
  }

  // `0.643 (9/14)` restates, and `0.5(0.3)` multiplies. `0.5 (0.3)` may do either, or hedge.
  function read(text) {
    const aside = firstMatch("aside", text);
    const sides = aside && unlessUnclear(() => [numerals(aside[1]), numerals(aside[3])]);
    if (!sides) return numerals(text);
    const same = aside[1] !== aside[3] && unlessUnclear(() => restated(sides));
    if (same) return [...same, { value: times(sides[0][0].value, sides[1][0].value), places: null, doubt: notes.hedge }];
    const isApart = aside[2] && firstMatch("simple", aside[3]);
    return [...doubted(numerals(text), isApart ? notes.hedge : ""), ...doubted(sides.flat(), notes.hedge)];
  }

  // Of `mean = a/(a + b) = 9/14 = 0.643`. Names and working come first.
  function chain(text) {
    const earlier = splitOutsideBrackets(text, "equals").map(unwrapped), last = earlier.pop(), sides = [];
    const spellings = (side) => withDoubts(side, RULES.numberDoubts, read);
    if (earlier.length && firstMatch("name", earlier[0])) earlier.shift();
    for (const side of earlier.filter(Boolean)) {
      const mayBeLabel = !sides.length && firstMatch("letter", side) && !firstMatch("secondAnswer", masked(side));
      const readings = mayBeLabel ? unlessUnclear(() => spellings(side)) : spellings(side);
      if (readings) sides.push(readings);
    }
    return restated([...sides, spellings(last)]);
  }

  function alternatives(text) {
    const all = splitOutsideBrackets(unwrapped(text), "or").map(chain);
    if (all.some(([usual]) => isHedge(all[0][0], usual))) throw new Unclear(notes.hedge);
    return restated(all);
  }

  // A dash is usually a sign if it touches only the number, and punctuation if it does not.
  function withDash(text) {
    const dash = firstMatch("dash", masked(text));
    if (!dash) return alternatives(text);
    const end = dash.index + dash[0].length, before = text.slice(0, end).replace(/[-: ]+$/, "");
    const unsigned = alternatives(`${before} = ${text.slice(end)}`);
    const signed = unlessUnclear(() => alternatives(`${before} = -${text.slice(end)}`)) ?? unsigned;
    if (isEqual(signed[0].value, unsigned[0].value)) return unsigned;
    const [usual, other] = dash[2] ? [unsigned, signed] : [signed, unsigned];
    return [...(dash[1] || dash[2] ? usual : doubted(usual, notes.dash)), ...doubted(other, notes.dash)];
  }

  return withDoubts(typed, RULES.dotDoubts, (text) => withDash(plainText(text)));
}
