package dev.tine.local.internal.send;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the user has said about a file.
 *
 * @param name the file's name, whose ending may say that it is CSV
 * @param encoding that of a file with no byte order mark
 * @param kind what the file is, if the stream and the file are not to decide
 */
public record ReadOptions(
    String name, Charset encoding, Optional<Kind> kind, Table table, Values values) {

  /**
   * What applies to CSV alone.
   *
   * @param columns for a column's header, the field that it fills, or "" to leave it out
   * @param decimalMark what its numbers have before their fractions
   */
  public record Table(
      Map<String, String> columns, Optional<DecimalMark> decimalMark, Optional<Quotes> quotes) {
    static final Table UNSAID = new Table(Map.of(), Optional.empty(), Optional.empty());
  }

  /**
   * What applies to the values of CSV and JSON alike.
   *
   * @param zone where a time with no offset is
   * @param nulls the texts that stand for a missing value
   * @param templates for a field, the text that it is set to
   * @param normalize whether to send text in its plain spelling
   * @param repeats whether records to which the templates give one event id are copies
   */
  public record Values(
      Optional<ZoneId> zone,
      Optional<TimeFormat> timeFormat,
      List<String> nulls,
      Map<String, String> templates,
      boolean normalize,
      boolean repeats) {
    static final Values UNSAID =
        new Values(Optional.empty(), Optional.empty(), List.of(), Map.of(), false, false);
  }

  /** The kinds of file. */
  public enum Kind {
    LINES,
    JSON,
    CSV
  }

  /** The two ways to write one and a half: 1.5 and 1,5. */
  public enum DecimalMark {
    POINT,
    COMMA
  }

  /** What a quotation mark at the start of a cell does: it encloses the cell, or is text in it. */
  public enum Quotes {
    ENCLOSE,
    TEXT
  }

  boolean isStandardInput() {
    return name.equals("-") || name.equals("/dev/stdin");
  }
}
