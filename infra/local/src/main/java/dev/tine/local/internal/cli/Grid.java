package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A table with aligned columns, for people to read. */
final class Grid {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]");

  private final List<List<String>> rows = new ArrayList<>();

  Grid(String... headings) {
    rows.add(List.of(headings));
  }

  /** These fields of each object in a list, under their names. */
  static Grid of(JsonNode objects, String... fields) {
    Grid grid =
        new Grid(
            Arrays.stream(fields)
                .map(field -> field.replaceAll("[A-Z]", " $0").toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
    objects.forEach(object -> grid.add(Arrays.stream(fields).map(object::path).toArray()));
    return grid;
  }

  /** Adds a row. A JSON text shows without its quotes, and a null as a dash. */
  void add(Object... cells) {
    rows.add(Arrays.stream(cells).map(Grid::text).toList());
  }

  /** A value as one line of text, in which nothing can steer a terminal. */
  static String text(Object value) {
    String text = value.toString();
    if (value instanceof JsonNode json) {
      text = json.isNull() || json.isMissingNode() ? "-" : json.isTextual() ? json.asText() : text;
    }
    return CONTROL
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  static String printableLines(String text) {
    return text.lines()
        .map(line -> text(line.replace('\t', ' ')))
        .collect(Collectors.joining(System.lineSeparator()));
  }

  void print(PrintWriter out) {
    print(out, "");
  }

  void print(PrintWriter out, String indent) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder(indent);
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      out.println(line.toString().stripTrailing());
    }
  }
}
