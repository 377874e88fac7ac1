// Runs before a page's own script, and gives the tests what the three drivers do not share.
{
  // The window's name outlives a reload, even where storage is denied.
  const kept = JSON.parse(window.name.startsWith(`{"visit":VISIT,`) ? window.name : "null")
    ?? { visit: VISIT, ahead: 0, faults: [] };
  const keep = () => (window.name = JSON.stringify(kept));
  const fault = (text) => (kept.faults.push(text), keep());
  keep();
  // The last visit's storage is emptied when the page first asks for it. If it is used as early as
  // this script runs, a busy Chromium can give a file a storage that does not outlive a reload.
  const { get } = Object.getOwnPropertyDescriptor(window, "localStorage");
  Object.defineProperty(window, "localStorage", {
    configurable: true,
    get() {
      if (!kept.isEmptied) get.call(window).clear();
      kept.isEmptied = true;
      keep();
      return get.call(window);
    },
  });
  addEventListener("error", (event) => fault(event.message));
  addEventListener("unhandledrejection", (event) => fault(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => fault(`Asked for ${event.blockedURI}`));

  window.Date = class extends Date {
    constructor(...given) { super(...(given.length ? given : [Date.now()])); }
    static now() { return super.now() + kept.ahead; }
  };

  const blobs = new Map(), downloads = [], { createObjectURL } = URL, { click } = HTMLElement.prototype;
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = function () {
    if (this.download) downloads.push([this.download, blobs.get(this.href)]);
    else click.call(this);
  };

  const words = (text) => text.replace(/\s+/g, " ").trim();
  // What is folded away in a closed <details> has a box in some browsers.
  const isShown = (node) => node.getClientRects().length > 0
    && !node.matches("details:not([open]) > :not(summary), details:not([open]) > :not(summary) *");
  const shown = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
  const textOf = (node) => words(node.innerText ?? node.textContent);
  const nameOf = (node) => node.getAttribute("aria-label") ?? textOf(node);

  window.probe = {
    kept, shown, textOf, nameOf,
    named: (selector, name) => shown(selector).filter((node) => name === null || nameOf(node) === name),
    skip: (seconds) => ((kept.ahead += 1000 * seconds), keep()),
    download: async () => (([name, blob]) => blob.text().then((text) => [name, text]))(downloads.pop()),
    async run(code, given) {
      try {
        const value = (0, eval)(code);
        return JSON.stringify({ value: await (typeof value === "function" ? value(...JSON.parse(given)) : value) });
      } catch (error) {
        return JSON.stringify({ error: String(error) });
      }
    },
  };
}
