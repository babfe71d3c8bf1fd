import { readPages } from "./api.js";
import { say, tabulateByKey } from "./dom.js";
import { Pager } from "./pager.js";
import { watch } from "./watch.js";

/**
 * Keeps a route's items in the table with this id, and reads only as far as the page in view. The ids of the
 * table's frame, note and pager end in -list, -note and -pages. Returns the function that starts a listing. That
 * takes a function that finds the route, as an object with its `path`, which `describe` is given with each answer.
 */
export function listing(id, { none, cellsOf, describe }) {
  let read = null;
  const pager = new Pager(`${id}-pages`, () => ask(read));
  const ask = watch(`${id}-list`, {
    show: ({ route, items, cursor }) => {
      const page = pager.pageOf(items, cursor === null ? items.length : null);
      tabulateByKey(id, page, (item) => JSON.stringify(item), cellsOf);
      say(`${id}-note`, items.length === 0 ? none : "");
      describe?.(route);
    },
    clear,
  });

  function clear(note, tone) {
    tabulateByKey(id, pager.pageOf([]));
    say(`${id}-note`, note, tone);
  }

  return (findRoute) => {
    read = async () => {
      const route = await findRoute();
      return { route, ...(await readPages(route.path, (items) => items.length > pager.end)) };
    };
    clear("Loading…");
    ask(read);
  };
}
