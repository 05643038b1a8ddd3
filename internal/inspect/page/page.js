// @ts-check

/** @typedef {{text: string, kind?: string, address?: string, places?: string, note?: string, pos?: number}} Line */
/** @typedef {{name?: string, label?: boolean, landing?: boolean, frequency: number, heat: number, depth?: number, region?: number, lines?: Line[]}} Block */
/** @typedef {{name: string, kind: string, blocks: Block[] | null}} Column */
/** @typedef {{name: string, kind: string, idle: boolean, blocks: Block[], before?: Block[], button?: HTMLElement, section?: HTMLElement}} Stage */

const rowsPerChunk = 100;
const rowHeight = 17;
// Strings come first, so that nothing inside a symbol's name is taken for a value.
const tokens = /"(?:[^"\\]|\\.)*"|\b(v\d+|b\d+|slot\d+)\b/g;
// In machine code, v1 and b1 are registers.
const labels = /\.(b\d+|L[\da-f]+)\b/g;

const main = /** @type {HTMLElement} */ (document.getElementById("columns"));
const stages = readStages();
/** What is being followed: a value's, block's or slot's name, an offset in the module, and the block around it. */
const nothing = { name: "", pos: "", block: "" };
let following = nothing;

/** @returns {Stage[]} */
function readStages() {
  /** @type {Column[]} */
  const columns = JSON.parse(document.getElementById("data")?.textContent ?? "").columns;
  /** @type {Block[] | undefined} */
  let latest;
  return columns.map(({ name, kind, blocks }) => {
    const stage = { name, kind, idle: !blocks, blocks: blocks ?? latest ?? [], before: kind === "ir" ? latest : undefined };
    if (kind === "ir") latest = stage.blocks;
    return stage;
  });
}

/**
 * Strings become text nodes: nothing from the module is ever parsed as HTML.
 * @param {string} tag @param {string} className @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} text @param {() => void} action @param {string} className */
function button(text, action, className = "") {
  const node = element("button", className, text);
  node.addEventListener("click", action);
  return node;
}

/** @param {number} n */
const rounded = (n) => String(Number(n.toPrecision(3)));
/** @param {Block[]} blocks */
const linesOf = (blocks) => blocks.flatMap((block) => block.lines ?? []);
/** @param {Line} line */
const isMove = (line) => Boolean(line.kind) && !line.places;
/** @param {Block[]} blocks */
const instructionCount = (blocks) => linesOf(blocks).filter((line) => !isMove(line)).length;

/** @param {string} text @param {string} name */
function nameNode(text, name = text) {
  const node = element("span", "", text);
  node.dataset.name = name;
  return node;
}

/** @param {string} text @param {string} className @param {RegExp | null} pattern */
function linked(text, className, pattern) {
  const node = element("span", className);
  let end = 0;
  for (const match of pattern ? text.matchAll(pattern) : []) {
    if (!match[1]) continue;
    node.append(text.slice(end, match.index), nameNode(match[0], match[1]));
    end = match.index + match[0].length;
  }
  node.append(text.slice(end));
  return node;
}

/** @param {HTMLElement} node @param {number} region */
function colourRegion(node, region) {
  const goldenAngle = 137.5; // keeps neighbouring numbers far apart
  node.style.setProperty("--hue", String(region * goldenAngle));
  return node;
}

/** @param {Block} block @param {string} name @param {Stage} stage */
function blockRow(block, name, stage) {
  const row = element("div", "block", nameNode(stage.kind === "code" ? `.${name}` : name, name));
  row.dataset.defines = name;
  if (block.label) return row;
  row.dataset.frequency = String(block.frequency);
  row.style.setProperty("--width", `${100 * block.heat}%`);
  row.append(element("span", "frequency", `×${rounded(block.frequency)}`));
  if (block.depth) row.append(element("span", "", `loop depth ${block.depth}`));
  if (block.landing) row.append(element("span", "landing", "landing"));
  if (block.region) {
    row.dataset.region = String(block.region);
    row.append(colourRegion(element("span", "region", `region ${block.region}`), block.region));
  }
  return row;
}

/** @param {Line} line @param {Stage} stage @param {boolean} changed */
function lineRow(line, stage, changed) {
  const row = element("div", `line ${line.kind ?? ""}`);
  const pattern = stage.kind === "source" ? null : stage.kind === "code" ? labels : tokens;
  const text = linked(isMove(line) ? `${line.kind} ${line.text}` : line.text, "text", pattern);
  row.classList.toggle("move", isMove(line));
  row.classList.toggle("changed", changed);
  if (line.pos) row.dataset.pos = String(line.pos);
  const defined = pattern === tokens && /^v\d+/.exec(line.text);
  if (defined) row.dataset.defines = defined[0];
  if (line.address) row.append(element("span", "address", line.address));
  if (line.note) text.append(element("span", "note", ` ; ${line.note}`));
  row.append(text);
  if (line.places) row.append(linked(line.places, "places", tokens));
  return row;
}

/** @param {Stage} stage */
function listing(stage) {
  /** @param {Block} block @param {Line} line */
  const key = (block, line) => `${block.name} ${line.text}`;
  const before = new Set(stage.before?.flatMap((block) => (block.lines ?? []).map((line) => key(block, line))));
  const rows = stage.blocks.flatMap((block) => [
    ...(block.name ? [blockRow(block, block.name, stage)] : []),
    ...(block.lines ?? []).map((line) => {
      const row = lineRow(line, stage, before.size > 0 && !before.has(key(block, line)));
      if (block.name) row.dataset.block = block.name;
      return row;
    }),
  ]);
  const node = element("div", "listing");
  node.tabIndex = 0;
  for (let first = 0; first < rows.length; first += rowsPerChunk) {
    const chunk = element("div", "chunk", ...rows.slice(first, first + rowsPerChunk));
    chunk.style.containIntrinsicHeight = `auto ${chunk.childElementCount * rowHeight}px`;
    node.append(chunk);
  }
  return node;
}

/** Scrolls a row's own listing, and not the columns, to it. @param {Element | null | undefined} row */
function reveal(row) {
  const list = row?.closest(".listing");
  const chunk = row?.closest(".chunk");
  if (!row || !list || !chunk) return;
  // Until they are laid out, chunks have only estimated heights, and the row would drift.
  for (const near of [chunk.previousElementSibling, chunk, chunk.nextElementSibling]) near?.classList.add("laid-out");
  list.scrollTop += row.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2;
}

/** Marks and shows the row after the one marked last. @param {HTMLElement} list @param {string} selector */
function step(list, selector) {
  const rows = [...list.querySelectorAll(selector)];
  const current = list.querySelector(".current");
  const next = rows[(rows.findIndex((row) => row === current) + 1) % rows.length];
  current?.classList.remove("current");
  next?.classList.add("current");
  reveal(next);
}

/** @param {Block[]} blocks @param {string} kind @returns {string} how many there are, and how many run in a call */
function tally(blocks, kind) {
  let count = 0;
  let runs = 0;
  for (const block of blocks) {
    const here = (block.lines ?? []).filter((line) => line.kind === kind).length;
    count += here;
    runs += here * block.frequency;
  }
  return count ? `${count} (×${rounded(runs)})` : "0";
}

/** @param {Stage} stage @param {HTMLElement} list */
function regionTable(stage, list) {
  const regions = [...Map.groupBy(stage.blocks, (block) => block.region ?? 0)].sort(([x], [y]) => (x || Infinity) - (y || Infinity));
  /** @param {string} tag @param {(Node | string)[]} cells */
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const table = element("table", "", row("th", ["", "blocks", "instructions", "spills", "reloads", "copies"]));
  for (const [region, blocks] of regions) {
    const visit = () => step(list, `[data-region="${region}"]`);
    const name = region ? colourRegion(button(`region ${region}`, visit, "region"), region) : "on edges";
    const moves = ["spill", "reload", "copy"].map((kind) => tally(blocks, kind));
    table.append(row("td", [name, String(blocks.length), String(instructionCount(blocks)), ...moves]));
  }
  const count = regions.filter(([region]) => region).length;
  const totals = `regions: ${count}, spills: ${tally(stage.blocks, "spill")}, reloads: ${tally(stage.blocks, "reload")}`;
  return element("details", "", element("summary", "", totals), table);
}

/** @param {Stage} stage */
function section(stage) {
  const list = listing(stage);
  const heading = element("div", "heading", element("h2", "", stage.name), element("small", "", stage.idle ? "changed nothing" : ""));
  const node = element("section", "", heading, list);
  Object.assign(node.dataset, { stage: stage.name, kind: stage.kind });
  /** @param {string} text @param {string} selector */
  const offer = (text, selector) => list.querySelector(selector) && heading.append(button(text, () => step(list, selector)));
  const hottest = stage.blocks.reduce((most, block) => Math.max(most, block.frequency), 0);
  offer("hottest", `[data-frequency="${hottest}"]`);
  offer("next change", ".changed");
  offer("next spill", ".spill");
  offer("next reload", ".reload");
  if (stage.kind === "allocated") list.before(regionTable(stage, list));
  return node;
}

/** Marks what is being followed in a column. @param {Element} column @param {boolean} scroll */
function mark(column, scroll) {
  for (const node of column.querySelectorAll(".chosen, .related")) node.classList.remove("chosen", "related");
  const named = column.querySelectorAll(`[data-name="${following.name}"]`);
  const related = column.querySelectorAll(`[data-pos="${following.pos}"]`);
  for (const node of named) node.classList.add("chosen");
  for (const node of related) node.classList.add("related");
  /** @param {string} name */
  const definition = (name) => column.querySelector(`[data-defines="${name}"]`);
  if (scroll) reveal(definition(following.name) ?? related[0] ?? named[0] ?? definition(following.block));
}

/** @param {typeof nothing} what @param {Element | null} still the column that keeps its place */
function follow(what, still) {
  following = what;
  for (const column of main.children) mark(column, column !== still);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const row = /** @type {HTMLElement | null} */ (target.closest(".line, .block"));
  if (!row) return;
  const column = row.closest("section");
  const name = target.dataset.name ?? row.dataset.defines ?? "";
  const definition = /** @type {HTMLElement | null | undefined} */ (column?.querySelector(`[data-defines="${name}"]`));
  // A second click on a name goes to its definition in the same column.
  const again = name !== "" && name === following.name;
  const { pos = "", block = "" } = (name ? definition : row)?.dataset ?? {};
  follow({ name, pos, block }, again ? null : column);
}

/** Shows the stages that the address names, so that a view can be bookmarked. */
function show() {
  const lastGeneric = stages[stages.findIndex((stage) => stage.name === "select") - 1]?.name;
  const shown = location.hash ? location.hash.slice(1).split(",") : ["wasm", lastGeneric, "allocate", "code"];
  /** @type {HTMLElement | null} */
  let next = null;
  for (const stage of stages.toReversed()) {
    const visible = shown.includes(stage.name);
    stage.button?.setAttribute("aria-pressed", String(visible));
    if (!visible) {
      stage.section?.remove();
      stage.section = undefined;
      continue;
    }
    if (!stage.section) {
      stage.section = main.insertBefore(section(stage), next);
      mark(stage.section, true);
    }
    next = stage.section;
  }
}

/** @param {Stage} toggled */
function toggle(toggled) {
  const names = stages.filter((stage) => Boolean(stage.section) !== (stage === toggled)).map((stage) => stage.name);
  history.replaceState(null, "", `#${names.join(",") || "none"}`);
  show();
}

main.replaceChildren();
for (const stage of stages) {
  stage.button = button(`${stage.name} `, () => toggle(stage), stage.idle ? "idle" : "");
  stage.button.append(element("small", "", String(instructionCount(stage.blocks))));
  stage.button.title = stage.idle ? "This pass changed nothing" : "The number is of instructions";
  stage.button.dataset.stage = stage.name;
  document.getElementById("stages")?.append(stage.button);
}
main.addEventListener("click", onClick);
addEventListener("keydown", (event) => event.key === "Escape" && follow(nothing, null));
addEventListener("hashchange", show);
show();
