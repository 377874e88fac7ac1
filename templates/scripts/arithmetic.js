// Typed arithmetic in exact fractions, so that a value on the end of a range is never missed.
// A fraction is a pair of BigInts, whose second is positive.

class Unclear extends Error {}

const OUT_OF_RANGE = "That number is too large or too small.";
const MOST_DIGITS = 1000;

function fraction(top, bottom) {
  if (bottom === 0n) throw new Unclear("It divides by zero.");
  return bottom < 0n ? [-top, -bottom] : [top, bottom];
}

function fromDecimal(text) {
  const [, whole, decimals, exponent] = /^(-?\d*)\.?(\d*)(?:e([+-]?\d+))?$/i.exec(text);
  const shift = Number(exponent || 0) - decimals.length;
  if (Math.abs(shift) > MOST_DIGITS) throw new Unclear(OUT_OF_RANGE);
  const digits = BigInt(whole + decimals), scale = 10n ** BigInt(Math.abs(shift));
  return shift < 0 ? [digits, scale] : [digits * scale, 1n];
}

function fromFloat(value) {
  if (Number.isNaN(value)) throw new Unclear("It has no real value.");
  if (!Number.isFinite(value)) throw new Unclear(OUT_OF_RANGE);
  return fromDecimal(value.toPrecision(15));
}

function toFloat([top, bottom]) {
  const shift = Math.max(0, 20 + String(bottom).length - String(top).length);
  return Number(`${(top * 10n ** BigInt(shift)) / bottom}e-${shift}`);
}

// Such a power is zero only if it has fallen below the smallest float.
function nonZero(value) {
  if (value === 0) throw new Unclear(OUT_OF_RANGE);
  return value;
}

const ZERO = [0n, 1n], ONE = [1n, 1n];
const inFloats = (compute) => (x) => fromFloat(compute(toFloat(x)));
const plus = ([a, b], [c, d]) => [a * d + c * b, b * d];
const negative = ([a, b]) => [-a, b];
const times = ([a, b], [c, d]) => [a * c, b * d];
const over = ([a, b], [c, d]) => fraction(a * d, b * c);
const isAtMost = ([a, b], [c, d]) => a * d <= c * b;
const isEqual = ([a, b], [c, d]) => a * d === c * b;
const minus = (x, y) => plus(x, negative(y));
const absolute = (x) => (x[0] < 0n ? negative(x) : x);
const least = (x, y) => (isAtMost(x, y) ? x : y);
const distance = (x, y) => absolute(minus(x, y));
const lastPlace = (places) => [1n, 10n ** BigInt(places)];
const exp = inFloats((x) => nonZero(Math.exp(x)));
const ln = inFloats(Math.log);

// Halves go away from zero.
function rounded([top, bottom], places) {
  const [, scale] = lastPlace(places);
  return [(2n * top * scale + (top < 0n ? -bottom : bottom)) / (2n * bottom), scale];
}

function power([a, b], [top, bottom]) {
  const size = (top < 0n ? -top : top) / bottom;
  if (top % bottom || size * BigInt(`${a}${b}`.length) > 4 * MOST_DIGITS) {
    const value = toFloat([a, b]) ** toFloat([top, bottom]);
    return fromFloat(a ? nonZero(value) : value);
  }
  return top < 0n ? fraction(b ** size, a ** size) : [a ** size, b ** size];
}

// Stirling's series, once the argument is moved up to where that is as good as a float.
function floatGamma(x) {
  let product = 1;
  for (; x < 30 && Number.isFinite(product); x++) product *= x;
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return Math.sqrt(2 * Math.PI) * Math.exp((x - 0.5) * Math.log(x) - x + series) / product;
}

function factorial([top, bottom]) {
  if (top % bottom) return inFloats(floatGamma)([top + bottom, bottom]);
  if (top < 0n) throw new Unclear("It has no real value.");
  if (top / bottom > 400n) throw new Unclear(OUT_OF_RANGE);
  let product = 1n;
  for (let k = top / bottom; k > 1n; k--) product *= k;
  return [product, 1n];
}

function binomial(...pair) {
  if (pair.some(([top, bottom]) => top % bottom || top < 0n)) throw new Unclear("It has no real value.");
  const [n, k] = pair.map(([top, bottom]) => top / bottom), steps = k < n - k ? k : n - k;
  if (steps * BigInt(String(n).length) > 4 * MOST_DIGITS) throw new Unclear(OUT_OF_RANGE);
  let ways = k > n ? 0n : 1n;
  for (let i = 1n; i <= steps; i++) ways = (ways * (n - i + 1n)) / i;
  return [ways, 1n];
}

const NAMES = new Map(Object.entries({
  pi: fromFloat(Math.PI), e: fromFloat(Math.E),
  sqrt: inFloats(Math.sqrt), exp, ln, log: ln, abs: absolute, factorial, binomial,
  gamma: (x) => factorial(minus(x, ONE)),
  logit: (p) => ln(over(p, minus(ONE, p))),
  expit: (x) => over(ONE, plus(ONE, exp(negative(x)))),
  min: (...values) => values.reduce(least),
  max: (...values) => negative(values.map(negative).reduce(least)),
}));

// Any other function takes one argument.
const TAKES = { binomial: (count) => count === 2, min: (count) => count > 1, max: (count) => count > 1 };

function evaluate(text, names = NAMES) {
  const tokens = text.toLowerCase().replace(/π/g, "pi").replace(/\*\*/g, "^")
    .match(/(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[a-z]\w*|\S/g) || [];
  const accept = (...signs) => signs.includes(tokens[0]) && tokens.shift();

  function sum() {
    let value = product();
    for (let sign; (sign = accept("+", "-")); ) {
      value = (sign === "+" ? plus : minus)(value, product());
    }
    return value;
  }

  function product() {
    let value = signed(), sign;
    while (/^[*/(√a-z]/.test(tokens[0] || "")) {
      const written = accept("*", "/");
      if (!written && sign === "/") throw new Unclear("Add brackets round the denominator.");
      sign = written;
      value = (sign === "/" ? over : times)(value, signed());
    }
    return value;
  }

  function signed() {
    if (accept("-")) return negative(signed());
    if (accept("+")) return signed();
    if (accept("√")) return NAMES.get("sqrt")(signed());
    let value = atom();
    if (accept("!")) value = factorial(value);
    return accept("^") ? power(value, signed()) : value;
  }

  function atom() {
    const token = tokens.shift() || "", named = names.get(token);
    if (/^\.?\d/.test(token)) return fromDecimal(token);
    if (Array.isArray(named)) return named;
    if (!(token === "(" || (named && accept("(")))) {
      throw new Unclear(token ? `Expected a number, but found “${token}”.` : "A number is missing at the end.");
    }
    const values = [sum()];
    while (accept(",")) values.push(sum());
    if (!accept(")")) throw new Unclear("A bracket is not closed.");
    if (!(TAKES[token]?.(values.length) ?? values.length === 1)) {
      throw new Unclear("A pair of brackets holds too many or too few numbers. Check the commas.");
    }
    return named ? named(...values) : values[0];
  }

  const value = sum();
  if (tokens.length) throw new Unclear(`The “${tokens[0]}” cannot be read where it stands.`);
  return value;
}

const shownNumber = (value, figures = 10) =>
  String(Number(toFloat(value).toPrecision(figures))).replace("-", "−");
