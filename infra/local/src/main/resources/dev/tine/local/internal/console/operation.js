import { byId, count, dated, say } from "./dom.js";

/** An erase does not name its subject. */
const KINDS = {
  close: { title: (time) => `Close before ${time}`, unit: "Outbox entries made" },
  rebuild: { title: (state) => `Rebuild of ${state}`, unit: "Records replayed" },
  erase: { title: () => "Erase of a subject", unit: "Keys erased" },
};

const PHASES = {
  awaiting: "It is waiting for the records that are still in the sources.",
  checking: "It is comparing the billed states with the history.",
  issuing: "It is making the outbox entries that have become due.",
  replaying: "It is replaying the history. Readers still see the old values.",
  copying: "It is copying the windows that are older than the history.",
  comparing: "It is comparing the new values with the old ones, which readers still see.",
  clearing: "It is removing the values that are no longer used.",
  erasing: "It is deleting the subject's dead letters and cells.",
  purging: "It is removing the subject's keys from files.",
  forgetting: "It is removing its own record of the subject.",
};

/** Shows the close, rebuild or erase that is under way, if there is one. */
export function showOperation(operation) {
  byId("operation-panel").hidden = operation === null;
  if (operation !== null) {
    const { title, unit } = KINDS[operation.kind];
    say("operation", title(operation.target));
    say("progress", `Started at ${dated(operation.started)}. ${PHASES[operation.phase]} ${unit}: ${count(operation.handled)}.`);
  }
}
