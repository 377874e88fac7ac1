// Typed arithmetic in exact fractions, so that a value on the end of a range is never missed.
// A fraction is a pair of BigInts, whose second is positive.
"use strict";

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

const inFloats = (compute) => (x) => fromFloat(compute(toFloat(x)));
const plus = ([a, b], [c, d]) => [a * d + c * b, b * d];
const negative = ([a, b]) => [-a, b];
const times = ([a, b], [c, d]) => [a * c, b * d];
const over = ([a, b], [c, d]) => fraction(a * d, b * c);
const isAtMost = ([a, b], [c, d]) => a * d <= c * b;

function power([a, b], [top, bottom]) {
  const size = (top < 0n ? -top : top) / bottom;
  if (top % bottom || size * BigInt(`${a}${b}`.length) > 4 * MOST_DIGITS) {
    return fromFloat(toFloat([a, b]) ** toFloat([top, bottom]));
  }
  return top < 0n ? fraction(b ** size, a ** size) : [a ** size, b ** size];
}

function factorial([top, bottom]) {
  if (top % bottom || top < 0n || top / bottom > 400n) {
    throw new Unclear("A factorial needs a whole number from 0 to 400.");
  }
  let product = 1n;
  for (let k = top / bottom; k > 1n; k--) product *= k;
  return [product, 1n];
}

const NAMES = new Map(Object.entries({
  sqrt: inFloats(Math.sqrt), exp: inFloats(Math.exp), ln: inFloats(Math.log),
  log: inFloats(Math.log), abs: inFloats(Math.abs), pi: fromFloat(Math.PI), e: fromFloat(Math.E),
}));

function evaluate(text, names = NAMES) {
  const tokens = text.toLowerCase().replace(/π/g, "pi").replace(/\*\*/g, "^")
    .match(/(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[a-z]\w*|\S/g) || [];
  const accept = (...signs) => signs.includes(tokens[0]) && tokens.shift();

  function sum() {
    let value = product();
    for (let sign; (sign = accept("+", "-")); ) {
      value = plus(value, sign === "+" ? product() : negative(product()));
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
      throw new Unclear(token ? `Expected a number, but found “${token}”.` : "It ends too soon.");
    }
    const value = sum();
    if (!accept(")")) throw new Unclear("A bracket is not closed.");
    return named ? named(value) : value;
  }

  const value = sum();
  if (tokens.length) throw new Unclear(`Did not expect “${tokens[0]}”.`);
  return value;
}

const shownNumber = (value, figures = 10) =>
  String(Number(toFloat(value).toPrecision(figures))).replace("-", "−");
