import { byId, count, lock, say } from "./dom.js";

const ROWS = 10;

/** The Previous and Next buttons of a table, and the line between them. */
export class Pager {
  #first = 0;
  #parts;

  constructor(id, onTurn) {
    const [previous, line, next] = byId(id).children;
    this.#parts = { whole: byId(id), previous, line, next };
    const turn = (rows) => () => {
      this.#first = Math.max(0, this.#first + rows);
      onTurn();
    };
    previous.addEventListener("click", turn(-ROWS));
    next.addEventListener("click", turn(ROWS));
  }

  /** How many items fill the pages up to and including this one. */
  get end() {
    return this.#first + ROWS;
  }

  rewind() {
    this.#first = 0;
  }

  /** Returns this page's items, or the last page's if there are no longer so many. An unknown total is null. */
  pageOf(items, total = items.length) {
    const { whole, previous, line, next } = this.#parts;
    this.#first = Math.min(this.#first, Math.max(0, Math.ceil(items.length / ROWS) - 1) * ROWS);
    const page = items.slice(this.#first, this.end);
    whole.hidden = items.length <= ROWS;
    const all = total === null ? `at least ${count(items.length)}` : count(total);
    say(line, `${count(this.#first + 1)} to ${count(this.#first + page.length)} of ${all}`);
    lock([previous], this.#first === 0);
    lock([next], this.end >= items.length);
    return page;
  }
}
