import { call, causeOf, post } from "./api.js";
import { byId, dated, html, lock, onSubmit, opening, say, tabulateByKey } from "./dom.js";

/** The stack remembers an idempotency key for a day longer than this. */
const KEY_LIFE_MILLIS = 14 * 24 * 3600 * 1000;
/** A request with one of these statuses was turned down before any line was applied. */
const UNTOUCHED = [400, 404, 413];

// A batch is kept in the browser from before it is sent until it has committed or is given up. Its idempotency
// key makes it safe to send again, also after a reload or from another tab.
let storagePrefix = null;
let sending = null;

const keep = (batch) => localStorage.setItem(storagePrefix + batch.key, JSON.stringify(batch));
const forget = (batch) => localStorage.removeItem(storagePrefix + batch.key);

function keptBatches() {
  return Object.entries(localStorage)
    .filter(([name]) => name.startsWith(storagePrefix))
    .map(([, json]) => JSON.parse(json))
    .sort((a, b) => a.sent - b.sent);
}

/** Offers the unfinished batches of the stack with this id. What an earlier stack said of a send goes. */
export function offerBatches(stackId) {
  say("sent", "");
  storagePrefix = `batch:${stackId}:`;
  showBatches();
}

function showBatches() {
  const batches = keptBatches().filter((batch) => batch.key !== sending?.key || sending.isReplay);
  tabulateByKey("unfinished", batches, (batch) => batch.key, batchRow);
  lock([...byId("send-panel").querySelectorAll("button")], sending !== null);
}

function batchRow(batch) {
  const replay = html("button", { class: "primary", "data-writes": "", "data-batch": "replay" }, "Replay the batch");
  const giveUp = html("button", { "data-writes": "", "data-batch": "give-up" }, "Give up");
  replay.onclick = () => send(batch, deliver);
  giveUp.onclick = () => {
    if (confirm("Give this batch up? If its lines are not counted yet, they never will be.")) {
      forget(batch);
      finish("The batch is given up.", "warn");
    }
  };
  return [`${dated(batch.sent)} to ${batch.stream}`, opening(batch.lines), html("span", { class: "actions" }, replay, giveUp)];
}

/** Typing the lines of an unfinished batch again is a retry, so it keeps their key. */
function typedBatch() {
  const [stream, lines] = [byId("stream").value, byId("lines").value];
  const unfinished = keptBatches().find((batch) => batch.stream === stream && batch.lines === lines);
  return unfinished ?? { stream, lines, key: crypto.randomUUID(), sent: Date.now() };
}

async function deliver(batch) {
  keep(batch);
  try {
    const reply = await post(`/streams/${batch.stream}`, batch.lines, { "Idempotency-Key": batch.key });
    forget(batch);
    // Lines that stayed in the box would count again at the next press.
    if (byId("lines").value === batch.lines) {
      byId("lines").value = "";
    }
    const commit = reply.txid === null ? "Nothing to commit" : `Committed txid ${reply.txid}`;
    const counts = `applied ${reply.applied}, duplicates ${reply.duplicates}, dead letters ${reply.deadLetters}`;
    const dropped = reply.dropped > 0 ? `, dropped ${reply.dropped}` : "";
    return { text: `${commit}: ${counts}${dropped}.`, tone: reply.deadLetters > 0 || reply.dropped > 0 ? "warn" : "good" };
  } catch (error) {
    if (UNTOUCHED.includes(error.status) && !sending.isReplay) {
      forget(batch);
    }
    const text = causeOf(error, "The lines may or may not be counted, and a replay is safe.");
    return { text, tone: "bad", crashed: error.status === 502 };
  }
}

async function deliverAndKill(batch) {
  await post("/local/kill");
  const outcome = await deliver(batch);
  const { killed } = await call("/local/kill", { method: "DELETE" });
  if (killed && outcome.crashed) {
    return { text: "Ingest was killed after its commit and before its reply. Inspect a key, then replay.", tone: "warn" };
  }
  const note = killed ? "The kill hit another sender's batch." : "Nothing was committed, so ingest was not killed.";
  return { ...outcome, text: `${outcome.text} ${note}` };
}

async function send(batch, how) {
  const isForgotten = Date.now() - batch.sent > KEY_LIFE_MILLIS;
  if (isForgotten && !confirm("This batch is over 14 days old. If it was counted then, it may count again. Send it?")) {
    return;
  }
  sending = { key: batch.key, isReplay: keptBatches().some((kept) => kept.key === batch.key) };
  showBatches();
  say("sent", sending.isReplay ? "Replaying…" : "Sending…");
  const { text, tone } = await how(batch).catch((error) => ({ text: causeOf(error), tone: "bad" }));
  sending = null;
  finish(text, tone);
}

/** A batch's buttons go away with its row, so the focus moves to what is said of it. */
function finish(text, tone) {
  const focused = document.activeElement;
  say("sent", text, tone);
  showBatches();
  if (!focused.isConnected) {
    byId("sent").focus();
  }
}

onSubmit("send", (button) => send(typedBatch(), button.id === "send-and-kill" ? deliverAndKill : deliver));
addEventListener("storage", showBatches);
