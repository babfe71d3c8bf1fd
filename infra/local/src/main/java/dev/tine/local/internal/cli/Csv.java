package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;

/** The lines of an export in CSV: a column for each part of the key, then the value's. */
final class Csv {
  /**
   * Text that a spreadsheet would run as a formula, which gets an apostrophe in front. So does such
   * text after apostrophes, so that a reader can always take one off again.
   */
  private static final Pattern FORMULA = Pattern.compile("'*[=+\\-@\\t\\r].*", Pattern.DOTALL);

  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

  private final List<String> keyParts;
  private final List<List<String>> valuePaths;

  Csv(List<String> keyParts, ValueColumns values) {
    this.keyParts = keyParts;
    this.valuePaths = values.paths();
  }

  String header() {
    List<String> cells = new ArrayList<>(keyParts);
    for (List<String> path : valuePaths) {
      String name = String.join(".", path);
      cells.add(path.isEmpty() ? "value" : keyParts.contains(name) ? "value." + name : name);
    }
    return line(cells);
  }

  String row(JsonNode item) {
    List<String> cells = new ArrayList<>();
    if (keyParts.size() == 1) {
      cells.add(keyPart(item.path("key")));
    } else {
      item.path("key").forEach(part -> cells.add(keyPart(part)));
    }
    for (List<String> path : valuePaths) {
      JsonNode value = item.path("value");
      for (String name : path) {
        value = value.path(name);
      }
      boolean absent = !path.isEmpty() && (value.isNull() || value.isMissingNode());
      cells.add(absent ? "" : cell(text(value)));
    }
    return String.join(",", cells);
  }

  /** As in PostgreSQL, an absent part is an empty cell, and an empty text is in quotation marks. */
  private static String keyPart(JsonNode part) {
    return part.isNull() ? "" : cell(text(part));
  }

  private static String cell(String text) {
    return line(List.of(text));
  }

  /** A JSON text without its quotes, and any other value as JSON. */
  static String text(JsonNode json) {
    return json.isTextual() ? json.asText() : json.toString();
  }

  /** One line, in which no cell is a formula. */
  static String line(List<String> cells) {
    return CSVFormat.RFC4180.format(cells.stream().map(Csv::guarded).toArray());
  }

  private static String guarded(String cell) {
    boolean runs = FORMULA.matcher(cell).matches() && !NEGATIVE_NUMBER.matcher(cell).matches();
    return runs ? "'" + cell : cell;
  }
}
