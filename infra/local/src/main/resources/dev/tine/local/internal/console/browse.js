import { readPages } from "./api.js";
import { drawChart } from "./chart.js";
import { byId, code, count, dated, html, offer, onSubmit, say, tabulateByKey, unbroken, update } from "./dom.js";
import { byKey, hasBounds, namingParts, partsOf, spell } from "./keys.js";
import { Pager } from "./pager.js";
import { inspect } from "./questions.js";
import { search } from "./search.js";
import { arrange } from "./series.js";
import { SLOW_MILLIS, watch } from "./watch.js";

/** A state may be large, so only this many more pages of its export are read at a time. */
const PAGES_AT_A_TIME = 10;
/** A part of up to this many characters stays on one line. */
const SHORT_PART = 12;

let states = [];
/** The state that is shown, with the keys that have been read of it. */
let shown = null;

const pager = new Pager("key-pages", showKeys);
const ask = watch("browse-result", {
  show: (listing) => {
    shown = listing;
    showKeys();
  },
  clear,
});

export function offerStates(topology) {
  states = topology.states;
  offer("browsed", states.map((state) => state.name));
  browse();
}

function clear(note, tone) {
  shown = null;
  tabulateByKey("keys", pager.pageOf([]));
  drawChart(null);
  byId("more-keys").hidden = true;
  say("keys-note", note, tone);
}

function browse() {
  const state = states[byId("browsed").selectedIndex];
  clear("");
  if (state) {
    const headings = [...state.keyParts, state.aggregator, ""];
    update(byId("keys").tHead.rows[0], headings.map((heading) => html("th", {}, heading)));
    read(state, PAGES_AT_A_TIME);
  }
}

function read(state, mostPages) {
  say("keys-note", `Loading ${state.name}…`);
  ask(async () => {
    const at = Date.now();
    const { items, cursor } = await readPages(`/state/${state.name}/export`, (_, pages) => pages === mostPages);
    return { state, items: items.sort(byKey), cursor, mostPages, at, isSlow: Date.now() - at > SLOW_MILLIS };
  });
}

/** Rows that cannot be drawn must not leave those of the search before in their place. */
function showKeys() {
  try {
    shown && draw(shown);
  } catch (error) {
    clear(`These keys cannot be shown. ${error.message}`, "bad");
    reportError(error);
  }
}

function draw({ state, items, cursor, isSlow, at }) {
  const { found, passedOver } = search(items, ({ key }) => namingParts(state, key), byId("search").value);
  const page = pager.pageOf(found);
  tabulateByKey("keys", page, ({ key }) => spell(key), ({ key }) => [...partCells(state, key), "", inspectButton(state, key)]);
  page.forEach((item, i) => update(byId("keys").tBodies[0].rows[i].cells[state.keyParts.length], valueOf(item)));
  fitKeys();
  drawChart(arrange(state, found, items));

  const keys = `${count(items.length)} ${items.length === 1 ? "key" : "keys"}`;
  const failed = items.filter((item) => item.error).length;
  const sentences = [
    cursor === null ? `${state.name} has ${keys}.` : `Only ${keys} of ${state.name} have been read, and there may be more.`,
    failed > 0 && `Keys that have an error in place of a value, and no bar: ${count(failed)}.`,
    byId("search").value.trim() && `The search finds ${count(found.length)}.`,
    passedOver > 0 && `End a word with * to find the other ${count(passedOver)}, where it is inside a longer part.`,
    isSlow && `The read at ${dated(at)} was slow, so changes may take a while to show.`,
  ];
  say("keys-note", sentences.filter(Boolean).join(" "), (cursor !== null || failed > 0) && "warn");
  const wasFocused = document.activeElement === byId("more-keys");
  byId("more-keys").hidden = cursor === null;
  if (wasFocused && cursor === null) {
    byId("search").focus();
  }
}

/** Where the columns are too wide for the panel, each row wraps, so that its value stays in view. */
function fitKeys() {
  const table = byId("keys");
  table.classList.remove("cramped");
  table.classList.toggle("cramped", table.offsetWidth > table.parentElement.clientWidth);
}

function partCells(state, key) {
  const cells = namingParts(state, key).map((part) =>
    part === null
      ? html("i", { class: "absent whole" }, "null")
      : html("span", { class: part.length <= SHORT_PART ? "whole" : "long" }, unbroken(part)),
  );
  return hasBounds(state) ? [...cells, html("span", { class: "bounds" }, unbroken(partsOf(key).at(-1)))] : cells;
}

function valueOf({ value, final, closed, error }) {
  if (error) {
    return [html("span", { class: "bad" }, unbroken(error))];
  }
  const mark = (tone, word) => [html("span", { class: `${tone} whole` }, ` ${word}`)];
  return [code(value), ...(final ? mark("good", "final") : closed ? mark("absent", "closed") : [])];
}

function inspectButton(state, key) {
  const button = html("button", { "aria-label": `Inspect ${spell(key)}` }, "Inspect");
  button.onclick = () => {
    inspect(state.name, spell(key));
    byId("inspect-result").scrollIntoView({ block: "nearest" });
  };
  return button;
}

addEventListener("resize", fitKeys);
onSubmit("browse", browse);
byId("browsed").addEventListener("change", browse);
byId("more-keys").addEventListener("click", () => read(shown.state, shown.mostPages + PAGES_AT_A_TIME));
byId("search").addEventListener("input", () => {
  pager.rewind();
  showKeys();
});
