package dev.tine.bench.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A Markdown table that also lines up in a terminal. The first column is text. */
final class Sheet {
  private final List<List<String>> rows = new ArrayList<>();

  Sheet(String... headings) {
    rows.add(List.of(headings));
  }

  /** Three significant digits, which is more than most of these figures repeat to. */
  static String number(double value) {
    if (!Double.isFinite(value)) {
      return "not run";
    }
    return new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(BigDecimal.valueOf(value).round(new MathContext(3)));
  }

  void add(Object... cells) {
    rows.add(
        Arrays.stream(cells)
            .map(cell -> cell instanceof Number n ? number(n.doubleValue()) : cell.toString())
            .toList());
  }

  @Override
  public String toString() {
    int columns = rows.get(0).size();
    List<Integer> widths = new ArrayList<>(Collections.nCopies(columns, 3));
    for (List<String> row : rows) {
      for (int i = 0; i < columns; i++) {
        widths.set(i, Math.max(widths.get(i), row.get(i).length()));
      }
    }
    List<String> rule = new ArrayList<>(List.of("-".repeat(widths.get(0))));
    widths.stream().skip(1).forEach(width -> rule.add("-".repeat(width - 1) + ":"));
    List<List<String>> lines = new ArrayList<>(rows);
    lines.add(1, rule);
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      for (int i = 0; i < columns; i++) {
        String padding = " ".repeat(widths.get(i) - line.get(i).length());
        text.append("| ").append(i == 0 ? line.get(i) + padding : padding + line.get(i));
        text.append(' ');
      }
      text.append("|\n");
    }
    return text.toString();
  }
}
