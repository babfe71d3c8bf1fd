import { readPages } from "./api.js";
import { drawChart } from "./chart.js";
import { byId, code, count, dated, html, offer, onSubmit, say, tabulateByKey, update } from "./dom.js";
import { Pager } from "./pager.js";
import { inspect } from "./questions.js";
import { watch } from "./watch.js";

/** An export scans the table, so only this many of its pages are read at a time. */
const PAGES_AT_A_TIME = 10;
/** A state is kept up to date only while it can be read this fast. */
const LIVE_MILLIS = 2000;

const collator = new Intl.Collator("en", { numeric: true });
const partsOf = (key) => [key].flat();
const spell = (key) => (Array.isArray(key) ? JSON.stringify(key) : key);

let states = [];
/** The state that is shown, with the keys that have been read of it. */
let shown = null;

const pager = new Pager("key-pages", showKeys);
const ask = watch("browse-result", {
  show: (listing) => {
    shown = listing;
    showKeys();
  },
  fail: (cause) => {
    clear();
    say("keys-note", cause, "bad");
  },
});

export function offerStates(topology) {
  states = topology.states;
  offer("browsed", states.map((state) => state.name));
  browse();
}

function clear() {
  shown = null;
  tabulateByKey("keys", []);
  pager.pageOf([]);
  byId("chart").hidden = byId("more-keys").hidden = true;
}

function browse() {
  const state = states[byId("browsed").selectedIndex];
  clear();
  if (state) {
    const headings = [...state.keyParts, state.aggregator, ""];
    update(byId("keys").tHead.rows[0], headings.map((heading) => html("th", {}, heading)));
    read(state);
  }
}

/** Reads the first keys of a state, or those after the ones in `soFar`. */
function read(state, soFar) {
  let listing = null;
  say("keys-note", `Loading ${state.name}…`);
  ask(async () => {
    if (!listing || listing.isLive) {
      const at = Date.now();
      const path = `/state/${state.name}/export`;
      const { items, cursor } = await readPages(path, (_, pages) => pages === PAGES_AT_A_TIME, soFar);
      const isLive = !soFar && cursor === null && Date.now() - at < LIVE_MILLIS;
      listing = { state, items: items.sort(byKey), cursor, isLive, at: soFar?.at ?? at };
    }
    return listing;
  });
}

function byKey(a, b) {
  const [left, right] = [partsOf(a.key), partsOf(b.key)];
  return left.reduce((order, part, i) => order || collator.compare(part, right[i]), 0);
}

/** A key matches if each word of the search is in one of its parts. */
function matching(items) {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  return items.filter(({ key }) => words.every((word) => partsOf(key).some((part) => part.toLowerCase().includes(word))));
}

function showKeys() {
  if (!shown) {
    return;
  }
  const { state, items, cursor, isLive, at } = shown;
  const found = matching(items);
  const page = pager.pageOf(found);
  tabulateByKey("keys", page, ({ key }) => spell(key), ({ key }) => [...partsOf(key), "", inspectButton(state, key)]);
  page.forEach((item, i) => update(byId("keys").tBodies[0].rows[i].cells[state.keyParts.length], valueOf(item)));
  drawChart(state, found);

  const keys = `${count(items.length)} ${items.length === 1 ? "key" : "keys"}`;
  const sentences = [
    cursor === null ? `${state.name} has ${keys}.` : `Only ${keys} of ${state.name} have been read, and there may be more.`,
    byId("search").value.trim() && `The search finds ${count(found.length)}.`,
    !isLive && `Read at ${dated(at)}, and not kept up to date.`,
  ];
  say("keys-note", sentences.filter(Boolean).join(" "), cursor !== null && "warn");
  const wasFocused = document.activeElement === byId("more-keys");
  byId("more-keys").hidden = cursor === null;
  if (wasFocused && cursor === null) {
    byId("search").focus();
  }
}

function valueOf({ value, final }) {
  return final ? [code(value), html("span", { class: "good" }, " final")] : [code(value)];
}

function inspectButton(state, key) {
  const button = html("button", { "aria-label": `Inspect ${spell(key)}` }, "Inspect");
  button.onclick = () => {
    inspect(state.name, spell(key));
    byId("inspect-result").scrollIntoView({ block: "nearest" });
  };
  return button;
}

onSubmit("browse", browse);
byId("browsed").addEventListener("change", browse);
byId("more-keys").addEventListener("click", () => read(shown.state, shown));
byId("search").addEventListener("input", () => {
  pager.rewind();
  showKeys();
});
