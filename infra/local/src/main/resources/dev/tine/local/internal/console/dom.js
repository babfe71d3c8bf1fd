// Nothing here parses markup: a string always becomes a text node.

/** Times, dates, and numbers that a line has room for. */
const FIGURES = [
  /\d{4}-\d\d(?:-\d\d(?:T[\d:.]+Z\/?)?)?/,
  /\d\d\/\d\d\/\d{4}|\d\d:\d\d:\d\d/,
  /-?(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,40})(?:\.\d{1,40})?(?:e[-+]?\d+)?/,
];
const FIGURE = new RegExp(`(?<![\\w.])(${FIGURES.map((each) => each.source).join("|")})(?!\\w)`, "i");
/** Marking the figures of a longer text would make the page slow. */
const LONGEST_MARKED = 20_000;

export const byId = (id) => document.getElementById(id);
export const count = (n) => n.toLocaleString("en");
export const dated = (instant) => new Date(instant).toLocaleString("en-GB");
export const code = (value) => html("code", {}, unbroken(JSON.stringify(value)));

/** A text that may wrap anywhere but inside a number. A very long one wraps only at its spaces. */
export function unbroken(text) {
  if (text.length > LONGEST_MARKED) {
    return html("span", { class: "wraps-at-spaces" }, text);
  }
  const fragment = new DocumentFragment();
  fragment.append(...text.split(FIGURE).map((piece, i) => (i % 2 ? html("span", { class: "figure" }, piece) : piece)).filter(Boolean));
  return fragment;
}

/** A text on one line, which opens to show all of it. */
export const opening = (text) =>
  html("details", {}, html("summary", {}, html("code", {}, text.slice(0, 200))), html("pre", { tabindex: 0 }, unbroken(text)));

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

/** Sets the text of an element, or of the one with an id, and its tone: "good", "warn", "bad" or none. */
export function say(target, text, tone) {
  const element = typeof target === "string" ? byId(target) : target;
  if (element.textContent !== text) {
    element.replaceChildren(unbroken(text));
  }
  ["good", "warn", "bad"].forEach((each) => element.classList.toggle(each, each === tone));
}

/** Replaces children only if they differ, so that a refresh keeps the selection and the focus. */
export function update(parent, children) {
  const old = parent.children;
  if (old.length !== children.length || children.some((child, i) => !child.isEqualNode(old[i]))) {
    parent.replaceChildren(...children);
  }
}

/** Shows rows of cells in a table, which is hidden while it has none. */
export function tabulate(id, rows) {
  byId(id).hidden = rows.length === 0;
  update(byId(id).tBodies[0], rows.map((cells) => row(id, cells)));
}

/**
 * Like `tabulate`, for rows that have buttons or other state. `cellsOf` is called once for each item, and a row
 * that is there already is not touched.
 */
export function tabulateByKey(id, items, keyOf, cellsOf) {
  const body = byId(id).tBodies[0];
  const old = new Map([...body.rows].map((each) => [each.dataset.key, each]));
  const rows = items.map((item) => old.get(keyOf(item)) ?? row(id, cellsOf(item), { "data-key": keyOf(item) }));
  [...old.values()].filter((each) => !rows.includes(each)).forEach((each) => each.remove());
  rows.forEach((each, i) => body.rows[i] === each || body.insertBefore(each, body.rows[i] ?? null));
  byId(id).hidden = rows.length === 0;
}

/** Each cell carries its column's heading, for a narrow window in which the cells are stacked. */
function row(id, cells, attributes = {}) {
  const headings = byId(id).tHead.rows[0].cells;
  const content = (cell) => (cell instanceof Node ? cell : unbroken(String(cell)));
  return html("tr", attributes, ...cells.map((cell, i) => html("td", { "data-label": headings[i].textContent }, content(cell))));
}

/** Offers names in a select, whose form cannot be used while there is none. */
export function offer(id, names) {
  update(byId(id), names.map((name) => html("option", {}, name)));
  [...byId(id).form.elements].forEach((control) => (control.disabled = names.length === 0));
}

/** Makes buttons ignore presses. The attribute "disabled" would also take the keyboard's focus away. */
export function lock(buttons, isLocked) {
  buttons.forEach((button) => button.setAttribute("aria-disabled", isLocked));
}

export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action(event.submitter);
  });
}

/** Stops a press of a locked button, and the second click of a double click on one that writes. */
export function guardButtons() {
  const guard = (event) => {
    const button = event.target.closest("button");
    if (button?.ariaDisabled === "true" || (button?.hasAttribute("data-writes") && event.detail > 1)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  document.addEventListener("click", guard, { capture: true });
}
