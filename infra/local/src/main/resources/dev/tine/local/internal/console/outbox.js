import { byId, code, html } from "./dom.js";
import { listing } from "./listing.js";

const list = listing("outbox", {
  none: "There is no entry yet.",
  cellsOf: (entry) => [
    entry.name,
    code(entry.key),
    code(entry.value),
    html("code", {}, entry.id),
    entry.delivered ? html("span", { class: "good" }, "delivered") : html("span", { class: "warn" }, "waiting"),
  ],
});

/** Takes the names of the entries that the topology can make. */
export function offerOutbox(names) {
  byId("outbox-panel").hidden = names.length === 0;
  if (names.length > 0) {
    list(() => ({ path: "/outbox" }));
  }
}
