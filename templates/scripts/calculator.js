// On-screen keys, and the scientific calculator that is made of them.

const KEY_NAMES = { "⌫": "Backspace", "−": "Minus", "/": "Slash", ".": "Point", C: "Clear all" };

function keypad(input, keys, className, actions = {}) {
  const press = (key) => {
    if (actions[key]) return actions[key]();
    let { selectionStart: start, selectionEnd: end } = input;
    if (key === "⌫" && start === end) start = Math.max(0, start - 1);
    const text = key === "⌫" ? "" : key.replace("−", "-").replace(/^(√|ln|log10|exp|a?sin|a?cos|a?tan)$/, "$&(");
    input.setRangeText(text, start, end, "end");
  };
  return element("div", { className: `keys ${className}` }, ...keys.split(" ").map((key) => {
    const one = button(key, () => press(key));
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
  const work = () => {
    try {
      names.set("ans", evaluate(plainText(input.value), names));
      output.value = shownNumber(names.get("ans"), 12);
    } catch (error) {
      if (!(error instanceof Unclear)) throw error;
      output.value = error.message;
    }
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    work();
  };
  const keys = "sin cos tan ln log10 exp asin acos atan √ ^ ! 7 8 9 ÷ ( ) 4 5 6 × π e 1 2 3 − ⌫ C 0 . ans + =";
  form.append(keypad(input, keys, "scientific", { "=": work, C: () => (input.value = output.value = "") }));
}
