import { hasBounds, isWindowed, namingParts } from "./keys.js";
import { calendarOf, parseName } from "./windows.js";

const MOST_SLOTS = 24;
const MOST_SERIES = 5;
/** A longer run of empty windows takes one slot. */
const LONGEST_GAP = 3;
export const LONG_GAP = "…";

/** A decimal comes as text, and a long total as raw JSON. */
const textOf = (value) => String(value?.rawJSON ?? value);
const isNumber = (value) => !Array.isArray(value) && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(textOf(value));
const startOf = (name) => parseName(name).start;
const distinct = (values) => [...new Set(values)];

/**
 * Arranges the keys that were `found` among `all` of a windowed state as bars, each in a series and in the slot of
 * its window. Nothing is added up, because the sum of two averages or maxima means nothing. Null for any other
 * state, and for values that are not numbers.
 */
export function arrange(state, found, all) {
  const names = isWindowed(state) ? distinct(all.map(({ key }) => key[1])) : [];
  const items = found.filter(({ value }) => value !== null);
  if (names.length === 0 || !names.every(parseName) || items.length === 0 || !items.every(({ value }) => isNumber(value))) {
    return null;
  }
  const every = barsOf(state, items);
  const boundsOf = new Map(every.map((bar) => [bar.window, bar.bounds]));
  const windows = [...boundsOf.keys()].sort((a, b) => startOf(a) - startOf(b));
  const latest = withGaps(windows.slice(-MOST_SLOTS), boundsOf, calendarOf(names)).slice(-MOST_SLOTS);
  const slots = latest.slice(latest.findIndex((name) => boundsOf.has(name)));
  const recent = every.filter((bar) => slots.includes(bar.window)).sort((a, b) => Math.abs(b.size) - Math.abs(a.size));
  const allSeries = distinct(recent.map((bar) => bar.series));
  const series = allSeries.slice(0, MOST_SERIES).sort();
  return {
    bars: recent.filter((bar) => series.includes(bar.series)),
    slots,
    series,
    windowCounts: { shown: slots.filter((name) => boundsOf.has(name)).length, all: windows.length },
    seriesCount: allSeries.length,
  };
}

export const nameOf = (series) => JSON.parse(series).map(String).join(" · ");

/** After a change of zone, two windows of a key can have one name. The second is a series of its own. */
function barsOf(state, items) {
  const taken = new Set();
  return items.map(({ key, value }) => {
    const bounds = hasBounds(state) ? key.at(-1) : undefined;
    const parts = namingParts(state, key);
    const isSecond = taken.has(JSON.stringify(parts));
    taken.add(JSON.stringify(parts));
    const series = JSON.stringify((isSecond ? key : parts).toSpliced(1, 1));
    return { window: key[1], bounds, series, text: textOf(value), size: Number(textOf(value)) };
  });
}

function withGaps(windows, boundsOf, after) {
  return windows.flatMap((name, i) => {
    if (i === windows.length - 1) {
      return [name];
    }
    const following = Array.from({ length: LONGEST_GAP + 1 }, (_, n) => after(name, boundsOf.get(name), n + 1));
    const empty = following.filter((each) => parseName(each)?.start < startOf(windows[i + 1]));
    return [name, ...(empty.length > LONGEST_GAP ? [LONG_GAP] : empty)];
  });
}
