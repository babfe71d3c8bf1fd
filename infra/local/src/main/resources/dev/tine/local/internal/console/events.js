import { byId, html, onSubmit, say, unbroken } from "./dom.js";
import { hasBounds } from "./keys.js";
import { listing } from "./listing.js";
import { spanOf } from "./periods.js";
import { recordView } from "./record.js";

let statesWithPeriods = [];

const list = listing("events", {
  none: "There is no such event.",
  cellsOf: (event) => [
    event.time,
    event.stream,
    recordView(event.record ?? `Not text. In base64: ${event.base64}`),
    html("code", {}, unbroken(event.ref)),
    statusOf(event),
  ],
  describe: ({ heading, tone }) => say("events-asked", heading, tone),
});

function statusOf({ cancelled, late }) {
  return html("span", cancelled || late ? { class: "warn" } : {}, (cancelled ? "cancelled" : "applied") + (late ? ", late" : ""));
}

/** Only the streams that keep a history have events. */
export function offerEvents({ history = [], states }) {
  byId("events-panel").hidden = history.length === 0;
  statesWithPeriods = states.filter(hasBounds);
}

/** A period in the first box, with nothing in the second, stands for its start and its end. */
async function findRoute(subject, typed) {
  const spans = await Promise.all(typed.map((text) => (text ? spanOf(text, subject, statesWithPeriods) : {})));
  const [from, to] = [spans[0].start, spans[1].start ?? spans[0].end];
  const query = new URLSearchParams(Object.entries({ subject, from, to }).filter(([, value]) => value));
  const inUtc = typed.filter((_, i) => spans[i].isUtc);
  const words = [`Events of ${subject}`, from && `from ${from}`, to && `before ${to}`].filter(Boolean).join(" ");
  const warning = inUtc.length > 0 ? `. No key of ${subject} gives a zone for ${inUtc.join(" or ")}, so UTC is used.` : "";
  return { path: `/events?${query}`, heading: words + warning, tone: warning && "warn" };
}

onSubmit("find-events", () => {
  const [subject, typed] = [byId("subject").value, [byId("from").value.trim(), byId("to").value.trim()]];
  say("events-asked", `Events of ${subject}`);
  list(() => findRoute(subject, typed));
});
