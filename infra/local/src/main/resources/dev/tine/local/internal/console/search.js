/** Letters that Unicode does not take apart into a plain letter and a mark. */
const PLAIN = { Æ: "AE", Ð: "D", Đ: "D", Ħ: "H", Ł: "L", Ø: "O", Œ: "OE", Þ: "TH", "’": "'" };
const TERM = /["“„](?<quoted>[^"“”]*)(?<closed>["“”])?|(?<word>\S+)/g;

const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .toUpperCase()
    .replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);

/**
 * Keeps the items that have each term of a search in one of their parts. Returns them as `found`, and as
 * `passedOver` the number of those that are left out only because a word is the whole of another item's part.
 */
export function search(items, partsOf, text) {
  const terms = [...text.matchAll(TERM)].map((match) => termOf(match.groups));
  if (terms.length === 0) {
    return { found: items, passedOver: 0 };
  }
  const candidates = items
    .map((item) => ({ item, parts: partsOf(item).map((part) => ({ exact: part?.normalize(), folded: fold(part ?? "null") })) }))
    .filter(({ parts }) => terms.every((term) => parts.some(term.isIn)));
  const found = terms.reduce((left, { isAllOf }) => {
    const whole = left.filter(({ parts }) => parts.some(isAllOf));
    return whole.length > 0 ? whole : left;
  }, candidates);
  return { found: found.map(({ item }) => item), passedOver: candidates.length - found.length };
}

function termOf({ quoted, closed, word }) {
  if (closed) {
    const equals = (part) => part.exact === quoted.normalize();
    return { isIn: equals, isAllOf: equals };
  }
  const typed = fold(quoted ?? word);
  const stem = typed.replace(/\*$/, "");
  return { isIn: (part) => part.folded.includes(stem), isAllOf: (part) => part.folded === typed };
}
