package dev.tine.local.internal.send;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;

/**
 * What the user has said about a file.
 *
 * @param name the file's name, whose ending may say that it is CSV
 * @param encoding that of a file with no byte order mark
 * @param kind what the file is, if the stream and the file are not to decide
 * @param columns for a column's header, the field that it fills, or "" to leave it out
 * @param decimalMark what the numbers of a CSV file have before their fractions
 */
public record ReadOptions(
    String name,
    Charset encoding,
    Optional<Kind> kind,
    Map<String, String> columns,
    Optional<DecimalMark> decimalMark) {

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
}
