import { byId, count, html, say, svg, update } from "./dom.js";

const MOST_WINDOWS = 24;
const MOST_SERIES = 5;
const PLOT = { top: 16, height: 110, bottom: 144 };

/** A decimal comes as text, and a long total as raw JSON. */
const textOf = (value) => String(value.rawJSON ?? value);
const isNumber = (value) => !Array.isArray(value) && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(textOf(value));

/**
 * Draws the keys of a windowed state as bars, grouped by window. Nothing is added up, because the sum of two
 * averages or maxima means nothing. Any other state, and values that are not numbers, get no chart.
 */
export function drawChart(state, items) {
  const isWindowed = state.keyParts[1] === "window";
  byId("chart").hidden = !isWindowed || items.length === 0 || !items.every(({ value }) => isNumber(value));
  if (byId("chart").hidden) {
    return;
  }
  const all = items.map(({ key, value }) => ({
    window: key[1],
    series: JSON.stringify(key.toSpliced(1, 1)),
    text: textOf(value),
    size: Number(textOf(value)),
  }));
  const allWindows = [...new Set(all.map((bar) => bar.window))].sort();
  const windows = allWindows.slice(-MOST_WINDOWS);
  const recent = all.filter((bar) => bar.window >= windows[0]).sort((a, b) => Math.abs(b.size) - Math.abs(a.size));
  const allSeries = [...new Set(recent.map((bar) => bar.series))];
  const series = allSeries.slice(0, MOST_SERIES).sort();

  update(byId("bars"), plot(recent.filter((bar) => series.includes(bar.series)), windows, series));
  update(byId("legend"), series.map((each, i) => html("li", { class: `series-${i}` }, nameOf(each))));
  const omissions = [
    allWindows.length > windows.length && `These are the last ${windows.length} of ${count(allWindows.length)} windows.`,
    allSeries.length > series.length && `These are the ${series.length} largest of ${count(allSeries.length)} series. Search to see others.`,
  ];
  say("chart-note", omissions.filter(Boolean).join(" "));
}

const nameOf = (series) => JSON.parse(series).join(" · ");

function plot(bars, windows, series) {
  const high = bars.reduce((a, b) => (b.size > a.size ? b : a));
  const [most, least] = [Math.max(0, high.size), Math.min(0, ...bars.map((bar) => bar.size))];
  const y = (size) => PLOT.top + ((most - size) / (most - least || 1)) * PLOT.height;
  const slot = 100 / windows.length;
  const width = Math.min(8, (0.8 * slot) / series.length);
  const rectangle = (bar) => {
    const i = series.indexOf(bar.series);
    const x = (windows.indexOf(bar.window) + 0.5) * slot + (i - series.length / 2) * width;
    const height = Math.max(1, Math.abs(y(bar.size) - y(0)));
    return svg(
      "rect",
      { class: `series-${i}`, x: `${x}%`, width: `${0.9 * width}%`, y: Math.min(y(bar.size), y(0)), height },
      svg("title", {}, `${nameOf(bar.series)} in ${bar.window}: ${bar.text}`),
    );
  };
  const rule = (size) => svg("line", { x1: 0, x2: "100%", y1: y(size), y2: y(size) });
  const scale = most > 0 ? [rule(most), svg("text", { x: 0, y: PLOT.top - 4 }, high.text)] : [];
  return [rule(0), ...scale, ...bars.map(rectangle), ...windowLabels(windows, slot)];
}

/** Where the names would overlap in a narrow window, only the first and the last are written. */
function windowLabels(windows, slot) {
  const label = (name, x, anchor) => svg("text", { x: `${x}%`, y: PLOT.bottom, "text-anchor": anchor }, name);
  return windows.join("").length <= 42
    ? windows.map((name, i) => label(name, (i + 0.5) * slot, "middle"))
    : [label(windows[0], 0, "start"), label(windows.at(-1), 100, "end")];
}
