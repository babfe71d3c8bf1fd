import { readPages } from "./api.js";
import { say, tabulateByKey } from "./dom.js";
import { Pager } from "./pager.js";
import { watch } from "./watch.js";

/**
 * Keeps a route's items in the table with this id, and reads only as far as the page in view. The ids of the
 * table's frame, note and pager end in -list, -note and -pages. Returns the function that starts a listing.
 */
export function listing(id, { none, cellsOf }) {
  let read = null;
  const pager = new Pager(`${id}-pages`, () => ask(read));
  const ask = watch(`${id}-list`, {
    show: ({ items, cursor }) => {
      const page = pager.pageOf(items, cursor === null ? items.length : null);
      tabulateByKey(id, page, (item) => JSON.stringify(item), cellsOf);
      say(`${id}-note`, items.length === 0 ? none : "");
    },
    fail: (cause) => clear(cause, "bad"),
  });

  function clear(note, tone) {
    tabulateByKey(id, pager.pageOf([]));
    say(`${id}-note`, note, tone);
  }

  return (path, query) => {
    read = () => readPages(query ? `${path}?${query}` : path, (items) => items.length > pager.end);
    clear("Loading…");
    ask(read);
  };
}
