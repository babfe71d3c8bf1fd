// A key of one part is its text. Any other is an array of texts, with null for an optional part that is empty.

const collator = new Intl.Collator("en", { numeric: true });

export const partsOf = (key) => [key].flat();

/** A key as a URL takes it. */
export const spell = (key) => (typeof key === "string" ? key : JSON.stringify(key));

export const isWindowed = (state) => state.keyParts[1] === "window";

/** Whether each key has windows of its own, whose start and end are then its last part. */
export const hasBounds = (state) => isWindowed(state) && state.keyParts.at(-1) === "bounds";

/** The parts that say what a key is about, which its window's bounds do not. */
export const namingParts = (state, key) => (hasBounds(state) ? key.slice(0, -1) : partsOf(key));

/** Orders items by their keys, part by part. An empty part comes last. */
export function byKey(a, b) {
  const [left, right] = [partsOf(a.key), partsOf(b.key)];
  const compare = (x, y) => (x === null || y === null ? (x === null) - (y === null) : collator.compare(x, y));
  return left.reduce((order, part, i) => order || compare(part, right[i]), 0);
}
