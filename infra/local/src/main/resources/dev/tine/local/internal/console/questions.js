import { call, post } from "./api.js";
import { byId, code, offer, onSubmit, say, tabulate } from "./dom.js";
import { watch } from "./watch.js";

const KINDS = { merge: "combines with what came before", put: "replaces what came before", delete: "deletes the key" };

const askFunction = watch("query-result", {
  show: (tuples) => say("answer", JSON.stringify(tuples)),
  clear: (note, tone) => say("answer", note, tone),
});

const askKey = watch("inspect-result", {
  show: ({ txid, value, error, cell, changes }) => {
    tabulate("cell", cell === null ? [] : [cellRow(cell)]);
    tabulate("changes", changes.map((change) => [change.txid, KINDS[change.kind], stored(change.value)]));
    const seen = value === null ? "There is no such key" : `Readers see ${JSON.stringify(value)}`;
    say("total", error ?? `${seen} at txid ${txid}.`, error !== null && "bad");
  },
  clear: clearKey,
  // A change moves into a cell with no txid of its own.
  isSettled: ({ changes }) => changes.length === 0,
});

function clearKey(note, tone) {
  tabulate("cell", []);
  tabulate("changes", []);
  say("total", note, tone);
}

const stored = (value) => (value === null ? "none" : code(value));

/** A cell that keeps no previous value gives its own txid for it. */
function cellRow({ txid, value, prevTxid, prev }) {
  return [txid, stored(value), ...(prevTxid === txid ? ["", "not kept"] : [prevTxid, stored(prev)])];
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

/** Shows the cell and the changes of a key, which is spelled as in a URL. */
export function inspect(state, key) {
  byId("state").value = state;
  byId("state").onchange();
  byId("key").value = key;
  say("inspected", `${state} at ${key}`);
  clearKey("Loading…");
  askKey(() => call(`/state/${state}/cells?key=${encodeURIComponent(key)}`));
}

onSubmit("inspect", () => inspect(byId("state").value, byId("key").value));
onSubmit("query", () => {
  const [name, args] = [byId("function").value, byId("args").value];
  say("asked", `${name}(${JSON.stringify(args)})`);
  say("answer", "Loading…");
  askFunction(() => post(`/drpc/${name}`, args));
});
