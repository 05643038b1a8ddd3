// @ts-check
// Uses the page as a person would, and leaves what it saw in the body as JSON.

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {string} selector */
const one = (selector) => all(selector)[0];
/** @param {Element} node */
const stageOf = (node) => node.closest("section")?.dataset.stage;
/** @param {string} selector */
const stagesWith = (selector) => [...new Set(all(selector).map(stageOf))];
/** @param {string} stage @param {string} text */
const press = (stage, text) => all(`section[data-stage="${stage}"] button`).find((node) => node.textContent === text)?.click();

/** @param {HTMLElement} row */
function inView(row) {
  const list = row.closest(".listing")?.getBoundingClientRect();
  const { top, bottom } = row.getBoundingClientRect();
  return Boolean(list && list.top <= top && bottom <= list.bottom);
}

function observe() {
  /** @type {Record<string, unknown>} */
  const seen = {
    Heading: one("h1").textContent,
    Injected: all("#injected").length,
    Requests: performance.getEntriesByType("resource").length,
    Stages: all("#stages button").map((node) => node.dataset.stage),
    AtFirst: stagesWith("section"),
    SideBySide: new Set(all("section").map((node) => node.offsetTop)).size === 1,
    Spills: all("section .spill").length,
    Regions: new Set(all(".block .region").map((node) => node.textContent)).size,
    RegionRows: all("td .region").length,
  };

  one('#stages [data-stage="select"]').click();
  one('#stages [data-stage="roots"]').click();
  seen.Toggled = stagesWith("section");
  seen.Hash = location.hash;
  seen.WithChanges = stagesWith("section .changed");

  const call = all('section[data-stage="select"] .line').findLast((row) => row.textContent?.includes("= call"));
  call?.querySelector("[data-name]")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  seen.WithValue = stagesWith(".chosen");
  const source = one('section[data-stage="wasm"] .related');
  seen.Source = source.querySelector(".text")?.textContent?.trim();
  seen.ScrolledToSource = inView(source) && (source.closest(".listing")?.scrollTop ?? 0) > 0;
  dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  seen.LeftMarked = all(".chosen, .related").length;

  press("allocate", "next spill");
  press("allocate", "next spill");
  seen.SecondSpill = all("section .spill")[1] === one(".current") && inView(one(".current"));
  press("code", "hottest");
  seen.Hottest = one('section[data-stage="code"] .current').textContent;
  return seen;
}

try {
  document.body.replaceChildren(JSON.stringify(observe()));
} catch (error) {
  document.body.replaceChildren(JSON.stringify({ Error: String(error) }));
}
