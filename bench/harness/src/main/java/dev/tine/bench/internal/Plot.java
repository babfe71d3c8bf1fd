package dev.tine.bench.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;

/** Two charts with logarithmic axes, as SVG: write units by batch size, and throughput by lanes. */
final class Plot {
  private static final List<String> COLOURS = List.of("#0b6e99", "#1a8a4a", "#b3541e");
  private static final int PANEL = 470;
  private static final int LEFT = 70;
  private static final int RIGHT = 340;
  private static final int TOP = 50;
  private static final int BOTTOM = 270;

  private final StringBuilder svg = new StringBuilder();

  private record Series(String label, IntToDoubleFunction y) {}

  private Plot() {}

  static String of(Figures f) {
    Plot plot = new Plot();
    plot.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$d 325' width='%1$d'"
            + " font-family='sans-serif' font-size='13' fill='#222'>",
        2 * PANEL);
    plot.add("<rect width='100%%' height='100%%' fill='#fff'/>");
    plot.chart(
        0,
        "Write units a record (lower is better)",
        "Records in a batch",
        List.of(100, 1_000, 10_000),
        List.of(
            new Series("Tine", n -> f.get("ingest.plain." + n + ".units") / n),
            new Series("Tine, packed", n -> f.get("ingest.packed." + n + ".units") / n),
            new Series("Transactions", n -> f.get("ingest.transactions." + n + ".units") / n)));
    plot.chart(
        PANEL,
        "Records a second on one key, at 5 ms a request",
        "Lanes",
        Contention.LANES,
        List.of(
            new Series("Memory store", n -> f.get("lanes.memory." + n)),
            new Series("Emulator", n -> f.get("lanes.emulator." + n))));
    plot.add("</svg>");
    return plot.svg.toString();
  }

  private void chart(int offset, String title, String axis, List<Integer> xs, List<Series> all) {
    double[] ys =
        all.stream()
            .flatMapToDouble(series -> xs.stream().mapToDouble(series.y()::applyAsDouble))
            .map(Math::log10)
            .sorted()
            .toArray();
    if (Double.isNaN(ys[ys.length - 1])) {
      return;
    }
    int low = (int) Math.floor(ys[0]);
    int high = (int) Math.ceil(ys[ys.length - 1]);
    add("<g transform='translate(%d)'>", offset);
    add("<text x='%d' y='26' font-weight='bold'>%s</text>", LEFT, title);
    add("<text x='%d' y='312' text-anchor='middle'>%s</text>", (LEFT + RIGHT) / 2, axis);
    for (int power = low; power <= high; power++) {
      double y = between(BOTTOM, TOP, low, high, power);
      add("<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y, RIGHT);
      String label = Sheet.number(Math.pow(10, power));
      add("<text x='%d' y='%.1f' text-anchor='end'>%s</text>", LEFT - 8, y + 4, label);
    }
    for (int n : xs) {
      add("<text x='%.1f' y='290' text-anchor='middle'>%s</text>", x(xs, n), Sheet.number(n));
    }
    for (int i = 0; i < all.size(); i++) {
      String colour = COLOURS.get(i);
      List<String> points = new ArrayList<>();
      double y = 0;
      for (int n : xs) {
        y = between(BOTTOM, TOP, low, high, Math.log10(all.get(i).y().applyAsDouble(n)));
        points.add(String.format(Locale.ROOT, "%.1f,%.1f", x(xs, n), y));
        add("<circle cx='%.1f' cy='%.1f' r='3.5' fill='%s'/>", x(xs, n), y, colour);
      }
      String line = String.join(" ", points);
      add("<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>", line, colour);
      add(
          "<text x='%d' y='%.1f' fill='%s'>%s</text>",
          RIGHT + 10, y + 4, colour, all.get(i).label());
    }
    add("</g>");
  }

  private static double x(List<Integer> xs, int n) {
    return between(LEFT, RIGHT, Math.log(xs.get(0)), Math.log(xs.get(xs.size() - 1)), Math.log(n));
  }

  private static double between(int from, int to, double low, double high, double value) {
    return from + (to - from) * (value - low) / (high - low);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more dependency.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
