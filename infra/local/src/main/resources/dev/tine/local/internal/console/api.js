/** A little longer than a gateway waits for a function. */
const TIMEOUT_MILLIS = 35_000;

class NoReply extends Error {}

/** Calls a route and returns its JSON. A failure is thrown, with the HTTP status if a reply came. */
export async function call(path, { timeout = TIMEOUT_MILLIS, ...options } = {}) {
  let response, text;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(timeout) });
    text = await response.text();
  } catch {
    throw new NoReply("The local stack does not answer.");
  }
  if (!response.ok) {
    const isProblem = response.headers.get("Content-Type")?.includes("problem+json");
    throw Object.assign(new Error(isProblem ? JSON.parse(text).detail : text), { status: response.status });
  }
  return parse(text);
}

export function post(path, body, headers) {
  return call(path, { method: "POST", body, headers });
}

/** Why an action failed, in words that stay true once the stack is back. */
export function causeOf(error, adviceIfNoReply = "") {
  return error instanceof NoReply ? `No reply came. ${adviceIfNoReply}` : error.message;
}

/** Whether a request was turned down, so that the same one would be turned down again. */
export const isRefusal = (error) => error.status <= 500;

/** Reads a listing until it is over or `isEnough` holds. */
export async function readPages(path, isEnough) {
  let [items, cursor, pages] = [[], "", 0];
  while (cursor !== null && !isEnough(items, pages)) {
    const page = await call(`${path}${path.includes("?") ? "&" : "?"}cursor=${encodeURIComponent(cursor)}`);
    items = items.concat(page.items);
    cursor = page.cursor;
    pages++;
  }
  return { items, cursor };
}

export const parse = (json) => JSON.parse(json, keepDigits);

/** A total past 2^53 would be rounded as a JavaScript number. */
function keepDigits(key, value, context) {
  if (!context && Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new Error("This browser would round a number in the reply. Use a newer one.");
  }
  return typeof value === "number" && context && String(value) !== context.source
    ? JSON.rawJSON(context.source)
    : value;
}
