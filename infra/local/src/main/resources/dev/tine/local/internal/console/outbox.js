import { byId, code, html, onSubmit, say } from "./dom.js";
import { listing } from "./listing.js";

const list = listing("outbox", {
  none: "There is no entry yet.",
  cellsOf: (entry) => [
    entry.name,
    code(entry.key),
    valueOf(entry),
    html("code", {}, entry.id),
    entry.delivered ? html("span", { class: "good" }, "delivered") : html("span", { class: "warn" }, "waiting"),
  ],
  describe: ({ heading }) => say("outbox-asked", heading),
});

function valueOf({ value, adjustment, total }) {
  const note = adjustment ? [html("span", { class: "warn" }, " adjusts the total to "), code(total)] : [];
  return html("span", {}, code(value), ...note);
}

function listEntries() {
  const subject = byId("entries-subject").value;
  const route = subject
    ? { path: `/outbox?${new URLSearchParams({ subject })}`, heading: `Entries of ${subject}` }
    : { path: "/outbox", heading: "" };
  say("outbox-asked", route.heading);
  list(() => route);
}

/** Takes the names of the entries that the topology can make. */
export function offerOutbox(names) {
  byId("outbox-panel").hidden = names.length === 0;
  if (names.length > 0) {
    listEntries();
  }
}

onSubmit("find-entries", listEntries);
