import { call, post } from "./api.js";
import { byId, code, html, offer, onSubmit, say, tabulate } from "./dom.js";
import { watch } from "./watch.js";

const askFunction = watch("query-result", {
  show: (tuples) => say("answer", JSON.stringify(tuples)),
  clear: (note, tone) => say("answer", note, tone),
});

const askCells = watch("inspect-result", {
  show: ({ value, cells }) => {
    tabulate("cells", cells.map(cellRow));
    const seen = value === null ? "There is no such key." : `Readers see ${JSON.stringify(value)}.`;
    const pending = cells.some((cell) => !cell.committed) ? " An uncommitted cell counts as its prev." : "";
    say("total", seen + pending);
  },
  clear: (note, tone) => {
    tabulate("cells", []);
    say("total", note, tone);
  },
});

function cellRow(cell) {
  const batch = cell.committed
    ? html("span", { class: "good" }, "committed")
    : html("span", { class: "warn" }, "not committed");
  return [cell.lane, code(cell.value), cell.txid, code(cell.prev), cell.prevTxid, batch];
}

export function offerQuestions({ functions, states }) {
  offer("function", functions);
  offer("state", states.map((state) => state.name));
  byId("state").onchange = () => {
    const parts = states[byId("state").selectedIndex]?.keyParts ?? [];
    byId("key").placeholder = parts.length > 1 ? JSON.stringify(parts) : "Key";
  };
  byId("state").onchange();
}

/** Shows the cells of a key, which is spelled as in a URL. */
export function inspect(state, key) {
  byId("state").value = state;
  byId("state").onchange();
  byId("key").value = key;
  say("inspected", `${state} at ${key}`);
  tabulate("cells", []);
  say("total", "Loading…");
  askCells(() => call(`/state/${state}/cells?key=${encodeURIComponent(key)}`));
}

onSubmit("inspect", () => inspect(byId("state").value, byId("key").value));
onSubmit("query", () => {
  const [name, args] = [byId("function").value, byId("args").value];
  say("asked", `${name}(${JSON.stringify(args)})`);
  say("answer", "Loading…");
  askFunction(() => post(`/drpc/${name}`, args));
});
