// Reckons with the names of windows: 2026, 2026-Q1, 2026-03, 2026-03-01 and 2026-03-01T10:05:00Z.

export const DAY = 86_400_000;
const NAME = /^(\d{4})(?:-Q([1-4])|-(\d\d)(?:-(\d\d)(T[\d:]{8}Z)?)?)?$/;

const gcd = (a, b) => (b === 0 ? a : gcd(b, a % b));
const dayOf = (millis) => new Date(millis).getUTCDate();
export const instant = (millis) => new Date(millis).toISOString().replace(".000Z", "Z");

/**
 * A name's form, and the time at which its window would start in UTC. Null for any other text.
 * `months` is the length of a year, a quarter or a month.
 */
export function parseName(name) {
  const [isName, year, quarter, month, day, time] = NAME.exec(name) ?? [];
  const firstMonth = month ?? String(3 * (quarter ?? 1) - 2).padStart(2, "0");
  const text = `${year}-${firstMonth}-${day ?? "01"}${time ?? "T00:00:00Z"}`;
  const start = Date.parse(text);
  if (!isName || Number.isNaN(start) || instant(start) !== text) {
    return null;
  }
  const form = time ? "time" : day ? "date" : month ? "month" : quarter ? "quarter" : "year";
  return { form, start, months: { year: 12, quarter: 3, month: 1 }[form] };
}

function nameAt(form, millis) {
  const text = instant(millis);
  return form === "quarter"
    ? `${text.slice(0, 4)}-Q${new Date(millis).getUTCMonth() / 3 + 1}`
    : text.slice(0, { year: 4, month: 7, date: 10 }[form]);
}

/** The anchor day so many months on, or the last day of a month that is too short for it. */
export function addMonths(millis, months, anchor = 1) {
  const last = new Date(millis);
  last.setUTCMonth(last.getUTCMonth() + months + 1, 0);
  return last.setUTCDate(Math.min(anchor, last.getUTCDate()));
}

/**
 * Returns the function that names the nth window after one, given its name and its bounds if the key has them.
 * A date or a time with no bounds does not tell its window's length. That is then taken to be the longest that fits
 * all these names of the state's windows.
 */
export function calendarOf(names) {
  const starts = [...new Set(names)].map((name) => parseName(name).start);
  const spacing = starts.reduce((step, start) => gcd(step, Math.abs(start - starts[0])), 0);
  const latestDay = starts.reduce((most, start) => Math.max(most, dayOf(start)), 1);
  const isMonthly = starts.every((start) => start === addMonths(start, 0, latestDay));

  return (name, bounds, n) => {
    const { form, start, months } = parseName(name);
    const length = bounds?.split("/").map(Date.parse).reduce((from, to) => to - from);
    if (months) {
      return nameAt(form, addMonths(start, n * months));
    }
    if (form === "time") {
      return nameAt(form, start + n * gcd(spacing, length ?? 0));
    }
    // A day on which the clocks change is an hour longer or shorter.
    const days = length ? Math.round(length / DAY) : isMonthly ? 31 : spacing % (7 * DAY) === 0 ? 7 : 1;
    // One of any two months in a row is long enough for the anchor day.
    const anchor = length ? Math.max(dayOf(start), dayOf(start + days * DAY)) : latestDay;
    return nameAt(form, days < 28 ? start + n * days * DAY : addMonths(start, n, anchor));
  };
}
