package dev.tine.local.internal.send;

import dev.tine.local.internal.send.ReadOptions.DecimalMark;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers of one CSV file as spreadsheets write them, with a decimal point or a decimal
 * comma and with groups of thousands. A cell such as 1,234 can be read both ways, and is refused
 * unless the user has said which is meant. So is 1.234 in a file that shows signs of commas.
 */
final class CsvNumbers {
  private static final int LONGEST = 1_000;
  private static final String SPACES = " '\u00a0\u2019\u202f";
  private static final Pattern POINT = spelling('.', ',');
  private static final Pattern COMMA = spelling(',', '.');

  private final Optional<DecimalMark> given;
  private boolean commasLikely;
  private @Nullable Doubt doubt;

  /** A cell that is read with a decimal point only as long as the file shows no sign of commas. */
  private record Doubt(String cell, long line) {}

  CsvNumbers(Optional<DecimalMark> given, char delimiter) {
    this.given = given;
    this.commasLikely = delimiter == ';';
  }

  private static Pattern spelling(char mark, char grouping) {
    return Pattern.compile(
        "[+-]?(?=[%1$s]?[0-9])([0-9]*|[1-9][0-9]{0,2}([%2$s%3$s][0-9]{3})+)([%1$s][0-9]*)?([eE][+-]?[0-9]{1,4})?"
            .formatted(mark, grouping, SPACES));
  }

  /** The number in a cell, or nothing if it holds none, which leaves the refusal to the stream. */
  Optional<BigDecimal> read(String cell, long line) {
    if (cell.length() > LONGEST) {
      return Optional.empty();
    }
    Optional<BigDecimal> withPoint = parse(cell, POINT, ".");
    Optional<BigDecimal> withComma = parse(cell, COMMA, ",");
    if (given.isPresent()) {
      Optional<BigDecimal> meant = given.get() == DecimalMark.POINT ? withPoint : withComma;
      if (meant.isEmpty() && (withPoint.isPresent() || withComma.isPresent())) {
        throw TextFile.refusal(line, "has '" + cell + "', which does not fit --decimal-mark");
      }
      return meant;
    }
    if (withPoint.isEmpty()) {
      commasLikely |= withComma.isPresent();
    } else if (withComma.isPresent() && !withComma.equals(withPoint)) {
      commasLikely |= cell.contains(",");
      doubt = doubt == null ? new Doubt(cell, line) : doubt;
    }
    if (doubt != null && commasLikely) {
      throw TextFile.refusal(
          doubt.line(),
          "has '%s', which may be a fraction or be in thousands. Give --decimal-mark point or --decimal-mark comma"
              .formatted(doubt.cell()));
    }
    return withPoint.or(() -> withComma);
  }

  private static Optional<BigDecimal> parse(String cell, Pattern spelling, String mark) {
    if (!spelling.matcher(cell).matches()) {
      return Optional.empty();
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (mark.indexOf(c) >= 0) {
        plain.append('.');
      } else if (c != '.' && c != ',' && SPACES.indexOf(c) < 0) {
        plain.append(c);
      }
    }
    return Optional.of(new BigDecimal(plain.toString()));
  }
}
