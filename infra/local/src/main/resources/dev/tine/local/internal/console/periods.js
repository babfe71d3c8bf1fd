import { readPages } from "./api.js";
import { addMonths, calendarOf, DAY, instant, parseName } from "./windows.js";

const distinct = (values) => [...new Set(values)];

/**
 * Finds the `start` of what a user typed as a time, and its `end` if it is a period's name or bounds. A name is
 * looked up among the subject's keys in these states, whose keys have bounds. One that is not there is read in UTC,
 * which `isUtc` then says. Any other text is left for the route to judge.
 */
export async function spanOf(text, subject, states) {
  const name = parseName(text);
  if (!name || name.form === "time") {
    const [, start = text, end] = /^(.+Z)\/\s*(.+Z)$/.exec(text) ?? [];
    return { start, end };
  }
  const named = await keysOf(subject, states, { window: text }, (items) => items.length > 0);
  if (named.length > 0) {
    const [start, end] = only(text, named.map((key) => key.at(-1))).split("/");
    return { start, end };
  }
  // A period with no usage has no key, but it starts where the one before it ends.
  const from = instant(name.start - (31 * (name.months ?? 1) + 2) * DAY);
  const earlier = await keysOf(subject, states, { from, to: instant(name.start) }, () => false);
  const before = earlier.filter((key) => calendarOf([key[1]])(key[1], key.at(-1), 1) === text);
  if (before.length > 0) {
    return { start: only(text, before.map((key) => key.at(-1).split("/")[1])) };
  }
  const end = name.months ? addMonths(name.start, name.months) : name.start + DAY;
  return { start: instant(name.start), end: instant(end), isUtc: true };
}

/** A state whose first part cannot be this subject refuses the range, and so has no such key. */
async function keysOf(subject, states, bounds, isEnough) {
  const query = new URLSearchParams({ prefix: subject, ...bounds });
  const read = (state) =>
    readPages(`/state/${state.name}/range?${query}`, isEnough).catch((error) =>
      error.status === 400 ? { items: [] } : Promise.reject(error),
    );
  return (await Promise.all(states.map(read))).flatMap(({ items }) => items.map(({ key }) => key));
}

function only(name, meanings) {
  const choices = distinct(meanings).sort();
  if (choices.length > 1) {
    throw Object.assign(new Error(`Several periods are named ${name}. Give ${choices.join(" or ")} instead.`), { status: 400 });
  }
  return choices[0];
}
