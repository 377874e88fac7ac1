// What both pages share: their data, their storage, and how a question is shown and answered.

const byId = (id) => document.getElementById(id);
const images = {};
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Children that are strings stay text. Only `html` is markup, and only the page's own goes there.
function element(tag, { html, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  if (html) node.innerHTML = html.replace(/<img src="([^"]+)"/g, (_, name) => `<img src="${images[name]}"`);
  node.append(...children.filter(Boolean));
  return node;
}

const prose = (html, className = "") => html && element("div", { html, className });
const button = (text, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, text);

function fill(holder, ...children) {
  holder.replaceChildren(...children.filter(Boolean));
  reachWideParts();
}

// What is too wide is made a little smaller. If it must still scroll, it says so and takes focus.
function reachWideParts() {
  const overflows = (wide) => wide.scrollWidth > wide.clientWidth + 1;
  // A part's options change size together, so that none stands out.
  const groups = new Map();
  for (const wide of document.querySelectorAll(".wide, p")) {
    const owner = wide.closest(".option")?.parentNode ?? wide;
    groups.set(owner, [...(groups.get(owner) ?? []), wide]);
  }
  for (const group of groups.values()) {
    // On a phone this is 14 px, below which a subscript cannot be read.
    for (const size of ["", "0.88em"]) {
      for (const wide of group) wide.style.fontSize = size;
      if (!group.some(overflows)) break;
    }
    for (const wide of group) {
      wide.classList.toggle("scrolls", overflows(wide));
      if (wide.scrollWidth > wide.clientWidth) wide.tabIndex = 0;
    }
  }
}
addEventListener("resize", reachWideParts);
addEventListener("toggle", reachWideParts, true);

// Where storage is denied or full, the tab's own history still outlives a reload.
let inTab = history.state || {};
byId("no-storage").hidden = !Object.keys(inTab).length;

function stored(name) {
  try {
    return inTab[name] ?? JSON.parse(localStorage.getItem(`bayesdrill-${name}`));
  } catch {
    byId("no-storage").hidden = false;
    return null;
  }
}

function store(name, value) {
  try {
    localStorage.setItem(`bayesdrill-${name}`, JSON.stringify(value));
    if (!(name in inTab)) return;
    delete inTab[name];
  } catch {
    byId("no-storage").hidden = false;
    inTab = { ...inTab, [name]: value };
  }
  keepInTab();
}

function keepInTab() {
  try {
    history.replaceState(inTab, "");
  } catch {
    // The page still works until it is closed.
  }
}

const pastAnswers = () => stored("answers") || [];
const storedTries = () => stored("tries") || [];
const newAttempt = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

function answerRecord(attempt, variant, part, typed, hinted, earlier) {
  const { verdict, slips } = markPart(part, typed, earlier);
  return {
    attempt, typed, hinted,
    verdict: verdict === "unclear" ? "blank" : verdict,
    label: part.label,
    question: variant.id,
    parts: variant.parts.filter((one) => one.kind !== "written").length,
    time: new Date().toISOString(),
    slip: slips.map((slip) => slip.text).join("\n").slice(0, 5000),
  };
}

const remember = (records) => store("answers", [...pastAnswers(), ...records]);

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
}

const saveProgress = ({ format }) =>
  download("bayesdrill-progress.json", JSON.stringify({ format, answers: pastAnswers(), tries: storedTries() }));

// The prompt, with a box or options. `read` gives the answer as it would be typed.
function answerField(part, typed = "") {
  const inputs = [], box = element("fieldset", {}, element("legend", { html: part.prompt }));
  if (part.kind === "number") {
    inputs.push(element("input", {
      value: typed, maxLength: 100, autocomplete: "off", autocapitalize: "off", spellcheck: false,
    }));
    box.append(element("label", { className: "typed" }, "Answer", inputs[0]));
  }
  for (const [letter, html] of Object.entries(part.options)) {
    const input = element("input", {
      type: part.kind === "multi" ? "checkbox" : "radio",
      name: part.label, value: letter, checked: typed.includes(letter),
    });
    inputs.push(input);
    box.append(element("label", { className: "option" }, input, `(${letter})`, prose(html)));
  }
  const read = () => part.kind === "number" ? inputs[0].value.trim()
    : inputs.filter((input) => input.checked).map((input) => input.value).join(";");
  return { box, inputs, read };
}

// Only one of the slips that give an answer was made, and nothing shows which.
function asAlternatives(slips) {
  const reasons = [...new Set(slips.map((slip) => slip.why))];
  if (reasons.length < 2) return reasons;
  return reasons.map((html, index) => html.replace(/^(<p[^>]*>)?/, `$1${index ? RULES.or : RULES.either}`));
}

function feedback(part, mark, working = prose(part.solution)) {
  const word = { right: "Right.", wrong: "Wrong.", unclear: "Unclear.", blank: "" }[mark.verdict];
  return element("div", { className: `feedback ${mark.verdict}` },
    element("p", {}, element("strong", {}, word), mark.readAs && ` Read as ${mark.readAs}.`,
      mark.note && ` ${mark.note}`,
      mark.isFollowed && ` Follow-through: this follows correctly from your earlier answer, so it earns the marks. The key is ${part.key}.`,
      mark.verdict !== "right" && part.answer && ` The answer is ${part.key}.`),
    // A multi-select's working goes through each statement.
    ...asAlternatives(mark.slips).map((html) => part.kind !== "multi" && prose(html, "slip")),
    working);
}

async function withData(start) {
  // Without MathML, a half would be shown as 12.
  if (typeof DecompressionStream === "undefined" || typeof MathMLElement === "undefined") {
    byId("old-browser").hidden = false;
    return;
  }
  const bytes = Uint8Array.from(atob(byId("data").textContent), (x) => x.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = await new Response(stream).json();
  for (const question of data.questions) Object.assign(images, question.images);
  byId("app").hidden = false;
  start(data);
}
