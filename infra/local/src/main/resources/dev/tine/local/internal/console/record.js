import { parse } from "./api.js";
import { html, unbroken } from "./dom.js";

/** The most characters of a record that is not JSON, and of one field's text, that show before it is opened. */
const LONGEST = { record: 1000, field: 60 };
/** Past so many fields, a row has only those with numbers. */
const MOST_FIELDS = 12;
/** The attributes of a CloudEvent that the list of a subject's events has already, or that are always the same. */
const KNOWN = ["specversion", "subject", "time", "datacontenttype"];

const isScalar = (value) => value === null || typeof value !== "object" || JSON.isRawJSON?.(value);
const isAmount = (text) => /^"?-?\d+(\.\d+)?(e[-+]?\d+)?"?$/i.test(text);
const cut = (text, most) => (text.length > most ? text.slice(0, most) + "…" : text);

/** A record's fields with every number among them, which open to show the record as it arrived. */
export function recordView(text) {
  return html("details", { class: "record" }, html("summary", {}, ...summarize(text)), html("pre", { tabindex: 0 }, unbroken(text)));
}

function summarize(text) {
  const fields = fieldsOf(text);
  if (fields.length === 0) {
    return [html("code", {}, unbroken(cut(text, LONGEST.record)))];
  }
  const shown = fields.filter(([, value], i) => i < MOST_FIELDS || isAmount(value));
  const views = shown.flatMap(([name, value]) => [
    html(
      "span",
      { class: "field" },
      html("span", { class: "name" }, name),
      " ",
      isAmount(value) ? html("b", {}, unbroken(value)) : unbroken(cut(value, LONGEST.field)),
    ),
    " ",
  ]);
  return shown.length < fields.length ? [...views, "…"] : views;
}

/** Each field of a JSON object as its path and its JSON. A CloudEvent's data comes first. */
function fieldsOf(text) {
  let record;
  try {
    record = parse(text);
  } catch {
    return [];
  }
  if (isScalar(record) || Array.isArray(record)) {
    return [];
  }
  if (!("specversion" in record)) {
    return flatten(record, []);
  }
  const { data = {}, ...attributes } = record;
  KNOWN.forEach((name) => delete attributes[name]);
  return [...flatten(data, isScalar(data) ? ["data"] : []), ...flatten(attributes, [])];
}

function flatten(value, path) {
  return isScalar(value)
    ? [[path.join("."), JSON.stringify(value)]]
    : Object.entries(value).flatMap(([name, each]) => flatten(each, [...path, name]));
}
