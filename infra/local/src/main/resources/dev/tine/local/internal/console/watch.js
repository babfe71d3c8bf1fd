import { isRefusal } from "./api.js";
import { byId } from "./dom.js";

const watches = [];
/** Stands for the stored data as the status last showed it. */
let version = null;

/** Reads again each answer that is older than this version of the data, or whose last read may work now. */
export function refreshWatches(current) {
  version = current;
  watches.forEach((refresh) => refresh());
}

/**
 * Keeps the answer to a panel's latest question up to date. The panel is marked busy until the first answer.
 * Returns the function that asks a question, which it takes as a function that reads the answer.
 */
export function watch(panel, { show, fail }) {
  let latest = null;

  async function refresh() {
    const question = latest;
    if (!question || question.isReading || (question.isAnswered && question.version === version)) {
      return;
    }
    Object.assign(question, { isReading: true, version });
    const { answer, error } = await question.read().then(
      (answer) => ({ answer }),
      (error) => ({ error }),
    );
    Object.assign(question, { isReading: false, isAnswered: !error || isRefusal(error) });
    if (question === latest) {
      byId(panel).ariaBusy = false;
      error ? fail(error.message) : show(answer);
    }
  }

  watches.push(refresh);
  return (read) => {
    latest = { read };
    byId(panel).ariaBusy = true;
    refresh();
  };
}
