package dev.tine.local.internal.send;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Tells which cells of one file stand for no value, so that none is counted as a name. */
final class CsvNulls {
  /** What MySQL, PostgreSQL and spreadsheets write, and nothing is called. */
  private static final Set<String> CERTAIN = Set.of("\\N", "#N/A");

  /** What Java, JavaScript and Python print, and something may be called. */
  private static final Set<String> DOUBTFUL = Set.of("null", "undefined", "NaN", "nan", "<NA>");

  private final List<String> given;
  private final Consumer<String> notes;
  private boolean noted;

  CsvNulls(List<String> given, Consumer<String> notes) {
    this.given = given;
    this.notes = notes;
  }

  /** The cell's text, which is empty if it stands for no value. */
  String text(CsvRows.Row row, int index) {
    String cell = row.cells().get(index);
    if (!given.isEmpty()) {
      boolean stillNull = !given.contains("") && isCertain(row, index);
      return given.contains(cell) || stillNull ? "" : cell;
    }
    if (DOUBTFUL.contains(cell)) {
      throw TextFile.refusal(
          row.line(),
          "has '%s', which may stand for no value. Give --null '%1$s' if it does, or --null '' if it is text"
              .formatted(cell));
    }
    if (!isCertain(row, index)) {
      return cell;
    }
    if (!noted) {
      noted = true;
      notes.accept(
          "Line %d has %s, which is read as no value. Give --null '' if it is text."
              .formatted(row.line(), cell));
    }
    return "";
  }

  private static boolean isCertain(CsvRows.Row row, int index) {
    return row.bareNulls().get(index) || CERTAIN.contains(row.cells().get(index));
  }
}
