/** Calls a route and returns its JSON. A refusal is thrown, with the HTTP status if there is one. */
export async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The local stack does not answer.");
  });
  const text = await response.text();
  if (!response.ok) {
    const isProblem = response.headers.get("Content-Type")?.includes("problem+json");
    throw Object.assign(new Error(isProblem ? JSON.parse(text).detail : text), { status: response.status });
  }
  return JSON.parse(text, keepDigits);
}

export function post(path, body, headers) {
  return call(path, { method: "POST", body, headers });
}

/** A total past 2^53 would be rounded as a JavaScript number. */
function keepDigits(key, value, context) {
  return typeof value === "number" && context && String(value) !== context.source
    ? JSON.rawJSON(context.source)
    : value;
}
