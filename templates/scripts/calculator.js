// On-screen keys, and the scientific calculator that is made of them.

const KEY_NAMES = { "⌫": "Backspace", "−": "Minus", ".": "Point", C: "Clear all" };

function typeKey(input, key) {
  let { selectionStart: start, selectionEnd: end } = input;
  const before = input.value.slice(0, start);
  let text = key.replace("−", "-").replace(/^(√|ln|log10|exp|a?sin|a?cos|a?tan)$/, "$&(");
  // A name stands apart: 2e-1 would be read as 0.2, and πe as one word.
  if (/^[a-zπ]/.test(text) ? /[\w.π]$/.test(before) : /^[\d.]/.test(text) && /[a-zπ]$/.test(before)) text = ` ${text}`;
  if (key === "⌫") {
    text = "";
    if (start === end) start = before.search(/ ?(√\(|log10\(|[a-z]+\(?|.?)$/);
  }
  input.setRangeText(text, start, end, "end");
}

function keypad(input, keys, className, press = (key) => typeKey(input, key)) {
  return element("div", { className: `keys ${className}` }, ...keys.split(" ").map((key) => {
    const one = button(key, (event) => {
      // After a click, Enter belongs to the box. Whoever came by Tab keeps their place.
      if (event.detail) input.focus({ preventScroll: true });
      press(key);
    });
    if (KEY_NAMES[key]) one.setAttribute("aria-label", KEY_NAMES[key]);
    return one;
  }));
}

function calculator(form) {
  const input = form.querySelector("input"), output = form.querySelector("output");
  const names = new Map([...NAMES, ["ans", ZERO]]);
  for (const name of ["log10", "sin", "cos", "tan", "asin", "acos", "atan"]) {
    names.set(name, inFloats(Math[name]));
  }
  let isWorkedOut = false;

  function work() {
    // A second = would apply "ans ÷ 2" again.
    if (isWorkedOut || !input.value) return;
    try {
      names.set("ans", evaluate(plainText(input.value), names));
      output.value = shownNumber(names.get("ans"), 12);
      isWorkedOut = true;
    } catch (error) {
      if (!(error instanceof Unclear)) throw error;
      output.value = error.message;
    }
    output.scrollIntoView({ block: "nearest" });
  }

  // After =, an operator continues from the result and other text starts afresh. Deleting edits.
  function prepareFor(text) {
    if (isWorkedOut && text) input.value = /^[-+*/^!]/.test(plainText(text)) ? "ans" : "";
    isWorkedOut = false;
  }

  function press(key) {
    if (key === "=") return work();
    prepareFor(key === "⌫" ? "" : key);
    if (key === "C") input.value = output.value = "";
    else typeKey(input, key);
  }

  input.onkeydown = (event) => {
    if (event.key === "=") work();
    if (/^(Arrow(Left|Right)|Home|End)$/.test(event.key)) isWorkedOut = false;
    return event.key !== "=";
  };
  input.addEventListener("beforeinput", (event) => {
    if (!isWorkedOut || event.inputType === "insertLineBreak") return;
    prepareFor(event.data);
    // WebKit would drop what was typed, once the box has changed.
    if (!event.data) return;
    event.preventDefault();
    input.value += event.data;
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    work();
  };
  const keys = "sin cos tan ln log10 exp asin acos atan √ ^ ! 7 8 9 ÷ ( ) 4 5 6 × π e 1 2 3 − ⌫ C 0 . ans + =";
  form.append(keypad(input, keys, "scientific", press));
}
