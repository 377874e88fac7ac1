// Each formula, table, listing and chart on the screen, with what is wrong with it, if anything.
async () => {
  await document.fonts.ready;
  const SMALLEST = { math: 14, table: 14, pre: 12, svg: 11 }, SLACK = 1.5;
  const sizeOf = (node) => parseFloat(getComputedStyle(node).fontSize) 
    * (node.getBBox ? node.getBoundingClientRect().width / node.getBBox().width : 1);
  const hasSign = (holder) => getComputedStyle(holder).backgroundAttachment.includes("local")
    || getComputedStyle(holder, "::before").content.includes("Scroll");

  function stateOf(node) {
    const kind = node.localName, isChart = kind === "svg";
    const texts = isChart ? [...node.querySelectorAll("text")].filter((x) => x.textContent) : [node];
    if (texts.some((x) => sizeOf(x) < SMALLEST[kind])) return "too small";
    const pieces = kind === "math" ? [...node.querySelectorAll("mi, mn, mo, mtext")] : texts;
    const boxes = pieces.map((x) => x.getBoundingClientRect()).filter((box) => box.width);
    const left = Math.min(...boxes.map((x) => x.left)), right = Math.max(...boxes.map((x) => x.right));
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK
      && Math.abs(a.top - b.top) < a.height / 2;
    if (isChart && boxes.some((a, k) => boxes.slice(k + 1).some((b) => overlap(a, b)))) return "overlapping";
    let holder = node;
    while (holder !== document.body && getComputedStyle(holder).overflowX === "visible") holder = holder.parentNode;
    const frame = holder.getBoundingClientRect();
    if (left < frame.left - SLACK || right > frame.left + holder.scrollWidth + SLACK) return "cut off";
    if (right <= frame.right + SLACK && (holder !== node || isChart || node.scrollWidth <= node.clientWidth)) return "fits";
    return holder !== document.body && hasSign(holder) ? "scrolls" : "no sign";
  }

  return probe.shown("math, table, pre, svg").map((node) => ({
    kind: node.localName,
    isDisplayed: Boolean(node.closest(".wide")) && !node.closest("table"),
    state: stateOf(node),
    text: node.textContent.slice(0, 120),
  }));
}
