import { call, post } from "./api.js";
import { byId, html, say, tabulate, update } from "./dom.js";
import { drawGraph } from "./graph.js";

const POLL_MILLIS = 1000;
const SUGGESTIONS = 200;
const TREND = { points: 60, width: 120, height: 26 };

const count = (n) => n.toLocaleString("en");
const code = (value) => html("code", {}, JSON.stringify(value));

/** The query and the key last asked for. They are read again whenever a lane changes. */
const watched = { query: null, key: null };
/** The send whose outcome is unknown. Its idempotency key makes it safe to repeat. */
let unanswered = null;
let shownLanes = null;
let lastSample = null;
const rates = Array(TREND.points).fill(0);

function showTopology(topology) {
  document.title = `${topology.name} · Tine`;
  say("name", topology.name);
  drawGraph(byId("graph"), topology);
  offer("stream", topology.streams);
  offer("function", topology.functions);
  offer("state", topology.states.map((state) => state.name));
  byId("state").onchange = () => {
    const parts = topology.states[byId("state").selectedIndex]?.keyParts ?? [];
    byId("key").placeholder = parts.length > 1 ? JSON.stringify(parts) : "Key";
  };
  byId("state").onchange();
}

/** A key of several parts is tedious to type, so the box offers some that exist. */
async function suggestKeys() {
  const { items } = await call(`/state/${byId("state").value}/export`).catch(() => ({ items: [] }));
  const texts = items.slice(0, SUGGESTIONS).map(({ key }) => (Array.isArray(key) ? JSON.stringify(key) : key));
  update(byId("keys"), texts.sort().map((value) => html("option", { value })));
}

function offer(id, names) {
  update(byId(id), names.map((name) => html("option", {}, name)));
  [...byId(id).form.elements].forEach((control) => (control.disabled = names.length === 0));
}

function showRate(records) {
  const sample = { records, millis: performance.now() };
  const since = lastSample ?? { records, millis: 0 };
  lastSample = sample;
  rates.shift();
  rates.push(Math.max(0, ((records - since.records) * 1000) / (sample.millis - since.millis)));
  const scale = (TREND.height - 2) / Math.max(1, ...rates);
  const points = rates.map((rate, i) => [(i * TREND.width) / TREND.points, TREND.height - 1 - rate * scale]);
  byId("trend").firstElementChild.setAttribute("points", points.join(" "));
  say("rate", count(Math.round(rates.at(-1))));
}

/** An app that was built with an earlier release reports no held sources. */
function showStatus({ held = [], ...status }) {
  showRate(status.records);
  say("records", count(status.records));
  say("pending", count(status.deadLetters), status.deadLetters > 0 && "warn");
  byId("no-lanes").hidden = status.lanes.length > 0;
  update(
    byId("lanes"),
    status.lanes.map((lane) =>
      html(
        "li",
        { class: lane.state, title: `${count(lane.records)} records, epoch ${lane.epoch}` },
        html("span", {}, `lane ${lane.lane}`),
        html("b", {}, lane.txid),
        html("span", {}, lane.state),
      ),
    ),
  );
  tabulate(
    "shards",
    status.sources.map((shard) => [shard.source.split("/").at(-1), shard.shard, `${count(shard.ageSeconds)} s ago`]),
  );
  byId("holds").hidden = held.length === 0;
  tabulate("held", held.map(holdRow));
}

function holdRow(hold) {
  const time = (instant) => new Date(instant).toLocaleString("en-GB");
  return [
    hold.source.split(/[/:]/).at(-1),
    hold.shard ?? "",
    hold.stream,
    time(hold.since),
    hold.until === null ? "someone acts" : time(hold.until),
    hold.cause,
  ];
}

/** Shows what is watched under a name, unless a later read of it has begun. */
async function follow(name, show, fail) {
  if (watched[name]) {
    const read = (watched[name] = { ...watched[name] });
    await call(read.path, read.options).then(
      (reply) => watched[name] === read && show(reply),
      (error) => watched[name] === read && fail(error.message),
    );
  }
}

function showAnswer() {
  return follow(
    "query",
    (tuples) => say("answer", JSON.stringify(tuples)),
    (cause) => say("answer", cause, "bad"),
  );
}

function showCells() {
  return follow(
    "key",
    ({ value, cells }) => {
      tabulate("cells", cells.map(cellRow));
      const pending = cells.some((cell) => !cell.committed) ? " An uncommitted cell counts as its prev." : "";
      say("total", `Readers see ${JSON.stringify(value)}.${pending}`);
    },
    (cause) => {
      tabulate("cells", []);
      say("total", cause, "bad");
    },
  );
}

function cellRow(cell) {
  const batch = cell.committed
    ? html("span", { class: "good" }, "committed")
    : html("span", { class: "warn" }, "not committed");
  return [cell.lane, code(cell.value), cell.txid, code(cell.prev), cell.prevTxid, batch];
}

async function showLetters(pending) {
  const letters = [];
  for (let path = pending > 0 && "/dead-letters"; path && letters.length === 0; ) {
    const page = await call(path);
    letters.push(...page.items);
    path = page.cursor && `/dead-letters?cursor=${encodeURIComponent(page.cursor)}`;
  }
  tabulate("letters", letters.map(letterRow));
  const more = pending > letters.length ? `${count(pending - letters.length)} more: see "tine dead-letters".` : "";
  say("letters-note", pending === 0 ? "None." : more);
}

function letterRow(letter) {
  const button = (action, text) => html("button", { "data-action": action, "data-id": letter.id }, text);
  return [
    new Date(letter.arrived).toLocaleTimeString("en-GB"),
    letter.stream,
    html("code", { title: letter.preview }, letter.preview),
    letter.cause,
    html("span", {}, button("replay", "Replay"), button("discard", "Discard")),
  ];
}

async function resolve(action, id) {
  try {
    const reply = await post(`/dead-letters/${action}`, JSON.stringify({ ids: [id] }));
    if (reply.deadLetters > 0) {
      say("resolved", "The record failed again.", "warn");
    } else {
      say("resolved", action === "replay" ? "Replayed." : "Discarded.", "good");
    }
  } catch (error) {
    say("resolved", error.message, "bad");
  }
}

/** Pressing Send again on lines that got no answer is a retry, so it keeps their key. */
function typedBatch() {
  const [stream, lines] = [byId("stream").value, byId("lines").value];
  const isRetry = unanswered?.stream === stream && unanswered.lines === lines;
  return isRetry ? unanswered : { stream, lines, key: crypto.randomUUID() };
}

async function deliver(batch) {
  try {
    const reply = await post(`/streams/${batch.stream}`, batch.lines, { "Idempotency-Key": batch.key });
    unanswered = null;
    const commit = reply.txid === null ? "Nothing to commit" : `Committed txid ${reply.txid} on lane ${reply.lane}`;
    const counts = `applied ${reply.applied}, duplicates ${reply.duplicates}, dead letters ${reply.deadLetters}`;
    return { text: `${commit}: ${counts}.`, tone: reply.deadLetters > 0 ? "warn" : "good" };
  } catch (error) {
    unanswered = error.status < 500 ? null : batch;
    return { text: error.message, tone: "bad", crashed: error.status === 502 };
  }
}

async function deliverAndKill(batch) {
  await post("/local/kill");
  const outcome = await deliver(batch);
  const { killed } = await call("/local/kill", { method: "DELETE" });
  if (killed && outcome.crashed) {
    return { text: "Ingest was killed after it wrote the cells and before it committed. Inspect a key, then replay.", tone: "warn" };
  }
  const note = killed ? "The kill hit another sender's batch." : "No cell was written, so ingest was not killed.";
  return { ...outcome, text: `${outcome.text} ${note}` };
}

async function send(batch, how) {
  showSendButtons(true);
  say("sent", batch === unanswered ? "Replaying. Ingest first waits for the dead batch's lease to end…" : "Sending…");
  const { text, tone } = await how(batch).catch((error) => ({ text: error.message, tone: "bad" }));
  say("sent", text, tone);
  showSendButtons(false);
}

function showSendButtons(busy) {
  ["send-now", "send-and-kill"].forEach((id) => (byId(id).disabled = busy));
  byId("replay").hidden = busy || unanswered === null;
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action(event.submitter);
  });
}

async function poll() {
  try {
    if (!lastSample) {
      showTopology(await call("/topology"));
    }
    const status = await call("/status");
    showStatus(status);
    const lanes = JSON.stringify(status.lanes);
    // Cells change under an open lane while its head does not.
    if (lanes !== shownLanes || status.lanes.some((lane) => lane.state !== "free")) {
      await Promise.all([showAnswer(), showCells(), showLetters(status.deadLetters)]);
      shownLanes = lanes;
    }
    say("trouble", "");
  } catch (error) {
    // The stack may come back with another topology.
    lastSample = shownLanes = null;
    say("trouble", error.message, "bad");
  }
  setTimeout(poll, POLL_MILLIS);
}

onSubmit("send", (button) => send(typedBatch(), button.id === "send-and-kill" ? deliverAndKill : deliver));
onSubmit("query", () => {
  watched.query = { path: `/drpc/${byId("function").value}`, options: { method: "POST", body: byId("args").value } };
  showAnswer();
});
onSubmit("inspect", () => {
  watched.key = { path: `/state/${byId("state").value}/cells?key=${encodeURIComponent(byId("key").value)}` };
  showCells();
});
byId("key").addEventListener("focus", suggestKeys);
byId("replay").addEventListener("click", () => send(unanswered, deliver));
byId("letters").addEventListener("click", ({ target }) => {
  const { action, id } = target.dataset;
  if (action === "replay" || (action === "discard" && confirm("Discard this record for good?"))) {
    resolve(action, id);
  }
});
poll();
