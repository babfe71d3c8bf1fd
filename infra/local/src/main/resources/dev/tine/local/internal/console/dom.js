// Nothing here parses markup: a string always becomes a text node.

export const byId = (id) => document.getElementById(id);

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

/** Sets an element's text, and its tone: "good", "warn", "bad" or none. */
export function say(id, text, tone) {
  const element = byId(id);
  if (element.textContent !== text) {
    element.textContent = text;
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
  update(
    byId(id).tBodies[0],
    rows.map((cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell)))),
  );
}
