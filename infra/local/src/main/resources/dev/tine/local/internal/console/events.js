import { byId, html, onSubmit, opening, say } from "./dom.js";
import { listing } from "./listing.js";

const list = listing("events", {
  none: "There is no such event.",
  cellsOf: (event) => [
    event.time,
    opening(event.record ?? `Not text. In base64: ${event.base64}`),
    html("code", {}, event.ref),
    event.cancelled ? html("span", { class: "warn" }, "cancelled") : "applied",
  ],
});

/** Takes the streams that keep a history. Only they have events. */
export function offerEvents(streams) {
  byId("events-panel").hidden = streams.length === 0;
}

onSubmit("find-events", () => {
  const query = new URLSearchParams({ subject: byId("subject").value });
  const bounds = { from: byId("from").value.trim(), to: byId("to").value.trim() };
  Object.entries(bounds).forEach(([name, time]) => time && query.set(name, time));
  const words = [`Events of ${query.get("subject")}`, bounds.from && `from ${bounds.from}`, bounds.to && `before ${bounds.to}`];
  say("events-asked", words.filter(Boolean).join(" "));
  list("/events", query);
});
