import { call, causeOf, post, readPages } from "./api.js";
import { byId, dated, html, lock, say, tabulateByKey, unbroken } from "./dom.js";
import { Pager } from "./pager.js";
import { watch } from "./watch.js";

/** Letters whose buttons were pressed stay until the page is turned, to show what became of them. */
const handled = new Map();
let pending = 0;

const pager = new Pager("letter-pages", () => {
  handled.clear();
  ask(read);
});

const ask = watch("letter-list", {
  show: ({ items, cursor }) => {
    const page = pager.pageOf(items, cursor === null ? items.length : Math.max(pending, items.length));
    const letters = new Map([...page.map((letter) => [letter.id, letter]), ...handled]);
    tabulateByKey("letters", [...letters.keys()].sort(), (id) => id, (id) => letterRow(letters.get(id)));
    say("letters-note", items.length === 0 ? "None is pending." : "");
  },
  // The rows stay, because some say what became of their letters.
  clear: (note, tone) => say("letters-note", note, tone),
});

const read = () => readPages("/dead-letters", (items) => pending === 0 || items.length > pager.end);

export function countLetters(nowPending) {
  pending = nowPending;
}

/** Starts afresh, because another stack gives the same ids to other letters. */
export function listLetters() {
  handled.clear();
  tabulateByKey("letters", pager.pageOf([]));
  say("letters-note", "");
  ask(read);
}

function letterRow(letter) {
  const outcome = html("p", { class: "note outcome", role: "status" });
  const buttons = Object.entries(ACTIONS).map(([name, action]) => {
    const button = html("button", { "data-action": name, "data-id": letter.id, "data-writes": "" }, action.label);
    button.onclick = () => (!action.question || confirm(action.question)) && resolve(letter, name, buttons, outcome);
    return button;
  });
  const actions = html("div", {}, html("span", { class: "actions" }, ...buttons), outcome);
  return [dated(letter.arrived), letter.stream, record(letter), letter.cause, actions];
}

function record(letter) {
  const whole = html("pre", { tabindex: 0 });
  const details = html("details", { class: "record" }, html("summary", {}, html("code", {}, unbroken(letter.preview))), whole);
  let isRead = false;
  details.ontoggle = async () => {
    if (details.open && !isRead) {
      say(whole, "Loading…");
      try {
        say(whole, await readRecord(letter));
        isRead = true;
      } catch (error) {
        say(whole, causeOf(error, "Open the record again."), "bad");
      }
    }
  };
  return details;
}

async function readRecord({ id, size }) {
  const decoder = new TextDecoder();
  let text = "";
  for (let offset = 0; offset < size; ) {
    const { data } = await call(`/dead-letters/${id}?offset=${offset}`);
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
    offset += bytes.length;
    text += decoder.decode(bytes, { stream: offset < size });
  }
  return text;
}

const ACTIONS = {
  replay: {
    label: "Replay",
    doing: "Replaying…",
    describe: ({ applied, deadLetters }) => {
      if (deadLetters > 0) {
        const counted = applied > 0 ? ` Other records in it were counted: ${applied}.` : "";
        return [`It failed again, and is pending as a new dead letter.${counted}`, "warn"];
      }
      return applied > 0
        ? ["Replayed and counted.", "good"]
        : ["Nothing was counted. It was replayed or discarded before, or it repeats an event.", "warn"];
    },
  },
  discard: {
    label: "Discard",
    doing: "Discarding…",
    question: "Discard this record for good?",
    describe: ({ discarded }) =>
      discarded > 0 ? ["Discarded.", "good"] : ["Nothing was discarded. It was replayed or discarded before.", "warn"],
  },
};

/** After a reply the id is used up, whatever the reply says, so the buttons stay locked. */
async function resolve(letter, name, buttons, outcome) {
  handled.set(letter.id, letter);
  lock(buttons, true);
  say(outcome, ACTIONS[name].doing);
  try {
    say(outcome, ...ACTIONS[name].describe(await post(`/dead-letters/${name}`, JSON.stringify({ ids: [letter.id] }))));
    outcome.closest("tr")?.classList.add("resolved");
  } catch (error) {
    say(outcome, causeOf(error, "It is safe to press again."), "bad");
    lock(buttons, false);
  }
}
