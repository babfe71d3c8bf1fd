package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;

/** The lines of an export in CSV: a column for each part of the key, then the value. */
final class Csv {
  /**
   * Text that a spreadsheet would run as a formula, which gets an apostrophe in front. So does such
   * text after apostrophes, so that a reader can always take one off again.
   */
  private static final Pattern FORMULA = Pattern.compile("'*[=+\\-@\\t\\r].*", Pattern.DOTALL);

  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

  private final List<String> keyParts;

  Csv(List<String> keyParts) {
    this.keyParts = keyParts;
  }

  String header() {
    List<String> cells = new ArrayList<>(keyParts);
    cells.add("value");
    return line(cells);
  }

  String row(JsonNode item) {
    List<String> cells = new ArrayList<>();
    if (keyParts.size() == 1) {
      cells.add(text(item.path("key")));
    } else {
      item.path("key").forEach(part -> cells.add(text(part)));
    }
    cells.add(text(item.path("value")));
    return line(cells);
  }

  private static String text(JsonNode json) {
    return json.isTextual() ? json.asText() : json.toString();
  }

  private static String line(List<String> cells) {
    return CSVFormat.RFC4180.format(cells.stream().map(Csv::guarded).toArray());
  }

  private static String guarded(String cell) {
    boolean runs = FORMULA.matcher(cell).matches() && !NEGATIVE_NUMBER.matcher(cell).matches();
    return runs ? "'" + cell : cell;
  }
}
