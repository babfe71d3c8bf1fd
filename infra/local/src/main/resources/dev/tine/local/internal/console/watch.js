import { isRefusal } from "./api.js";
import { byId } from "./dom.js";

/** A read that takes longer is followed by a rest of its own length, which leaves the stack time for other work. */
export const SLOW_MILLIS = 2000;
const LONGEST_REST_MILLIS = 30_000;

const watches = [];
/** Stands for the stored data as the status last showed it. */
let version = null;

/** Reads again each answer that is older than this version of the data, or whose last read may work now. */
export function refreshWatches(current) {
  version = current;
  watches.forEach(({ refresh }) => refresh());
}

/** Drops every question with its answer, even one that is still on its way. */
export function forgetWatches() {
  watches.forEach(({ forget }) => forget());
}

/**
 * Keeps the answer to a panel's latest question up to date. The panel is marked busy until the first answer.
 * `clear` takes the answer away, and puts a note with a tone in its place. An answer for which `isSettled` does
 * not hold is read again even if the data's version stays. Returns the function that asks a question, which it
 * takes as a function that reads the answer.
 */
export function watch(panel, { show, clear, isSettled = () => true }) {
  let latest = null;

  async function refresh() {
    const question = latest;
    const began = performance.now();
    if (!question || began < question.restsUntil || (question.isAnswered && question.version === version)) {
      return;
    }
    Object.assign(question, { restsUntil: Infinity, version });
    try {
      const answer = await question.read();
      const took = performance.now() - began;
      const rest = took > SLOW_MILLIS ? Math.min(took, LONGEST_REST_MILLIS) : 0;
      Object.assign(question, { restsUntil: performance.now() + rest, isAnswered: isSettled(answer) });
      question === latest && show(answer);
    } catch (error) {
      Object.assign(question, { restsUntil: 0, isAnswered: isRefusal(error) });
      question === latest && clear(error.message, "bad");
    }
    if (question === latest) {
      byId(panel).ariaBusy = false;
    }
  }

  function forget() {
    latest = null;
    byId(panel).ariaBusy = false;
    byId(panel).querySelector(".question")?.replaceChildren();
    clear("");
  }

  watches.push({ refresh, forget });
  return (read) => {
    latest = { read, restsUntil: 0 };
    byId(panel).ariaBusy = true;
    refresh();
  };
}
