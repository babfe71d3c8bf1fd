import { byId, count, html, say, svg, update } from "./dom.js";
import { LONG_GAP, nameOf } from "./series.js";

const PLOT = { top: 16, height: 110, labels: 140 };
/** About the width of a character of a label, in pixels. */
const CHARACTER = 6.4;

let drawn = null;

/** Draws the bars that `arrange` gives, or hides the chart for null. */
export function drawChart(chart) {
  drawn = chart;
  byId("chart").hidden = chart === null;
  update(byId("bars"), chart ? plot(chart) : []);
  update(byId("legend"), (chart?.series ?? []).map((each, i) => html("li", { class: `series-${i}` }, nameOf(each))));
  say("chart-note", chart ? omissions(chart).filter(Boolean).join(" ") : "");
}

function omissions({ slots, series, windowCounts: { shown, all }, seriesCount }) {
  return [
    slots.includes(LONG_GAP) && "Three dots stand for a run of empty windows.",
    all > shown && `These are the last ${shown} of ${count(all)} windows that hold a key.`,
    seriesCount > series.length && `These are the ${series.length} largest of ${count(seriesCount)} series. Search to see others.`,
  ];
}

/** Labels that do not fit side by side are slanted, and then reach out below and to the left. */
function plot({ bars, slots, series }) {
  const room = byId("chart").clientWidth;
  const longest = CHARACTER * Math.max(...slots.map((name) => name.length));
  const reach = longest * slots.length > room ? longest * Math.SQRT1_2 : 0;
  const slot = Math.min(room / slots.length, (room - reach) / (slots.length - 0.5));
  const middle = (i) => room - (slots.length - i - 0.5) * slot;
  byId("bars").setAttribute("height", PLOT.labels + reach + 6);

  const high = bars.reduce((a, b) => (b.size > a.size ? b : a));
  const [most, least] = [Math.max(0, high.size), Math.min(0, ...bars.map((bar) => bar.size))];
  const y = (size) => PLOT.top + ((most - size) / (most - least || 1)) * PLOT.height;
  const width = Math.min(44, (0.8 * slot) / series.length);
  const rectangle = (bar) => {
    const i = series.indexOf(bar.series);
    const x = middle(slots.indexOf(bar.window)) + (i - series.length / 2 + 0.05) * width;
    const height = Math.max(1, Math.abs(y(bar.size) - y(0)));
    return svg(
      "rect",
      { class: `series-${i}`, x, width: 0.9 * width, y: Math.min(y(bar.size), y(0)), height },
      svg("title", {}, `${nameOf(bar.series)} in ${bar.window}: ${bar.text}`),
    );
  };
  const label = (name, i) => {
    const isSlanted = reach > 0 && name !== LONG_GAP;
    const transform = `translate(${middle(i)} ${PLOT.labels}) rotate(${isSlanted ? -45 : 0})`;
    return svg("text", { class: "window", transform, "text-anchor": isSlanted ? "end" : "middle" }, name);
  };
  const rule = (size) => svg("line", { x1: 0, x2: "100%", y1: y(size), y2: y(size) });
  const scale = most > 0 ? [rule(most), svg("text", { x: 0, y: PLOT.top - 4 }, high.text)] : [];
  return [rule(0), ...scale, ...bars.map(rectangle), ...slots.map(label)];
}

addEventListener("resize", () => drawChart(drawn));
