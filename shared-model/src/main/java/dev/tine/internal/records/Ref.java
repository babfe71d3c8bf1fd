package dev.tine.internal.records;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Span;
import java.time.Instant;
import java.util.HexFormat;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a record of the history. Its text is what {@code tine events} shows and a cancel takes.
 *
 * @param subject {@linkplain Own#subject a digest} of whom it is about
 * @param name unique. It starts with the record's time, or else the record is searched for.
 */
public record Ref(String subject, String name) {
  /** Added to an epoch second so that none is negative. */
  private static final long YEAR_ZERO = 62_167_219_200L;

  private static final int SECOND_DIGITS = 10;
  private static final int TIME_DIGITS = 18;
  private static final Pattern TEXT = Pattern.compile("([0-9a-f]{24})-([-0-9a-fx]{16,64})");

  public static Ref parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw new TineException(
          TineException.Kind.BAD_REQUEST,
          "That is not the ref of a record. `tine events` lists them.");
    }
    return new Ref(parts.group(1), parts.group(2));
  }

  /** The key of a record. A new one's {@code name} is its batch's random id and its number. */
  public static String key(String subject, Instant time, String name) {
    return Keys.of(Own.HISTORY, String.join("#", subject, digits(time), name));
  }

  /** The ref of the record at a key. */
  public static Ref at(String key) {
    String[] parts = Keys.text(key).split("#", -1);
    return new Ref(parts[0], isNew(parts[2]) ? parts[1] + parts[2] : parts[2]);
  }

  public static Instant timeAt(String key) {
    String time = Keys.part(key, 1);
    return Instant.ofEpochSecond(
        HexFormat.fromHexDigitsToLong(time, 0, SECOND_DIGITS) - YEAR_ZERO,
        HexFormat.fromHexDigitsToLong(time, SECOND_DIGITS, TIME_DIGITS));
  }

  /** The keys of a subject's records from one time on, and before another. */
  public static Span span(String subject, Instant from, Instant to) {
    Span all = Span.of(Own.HISTORY, subject + "#");
    Instant last = WindowScheme.nearestTime(to);
    return new Span(
        prefix(subject, WindowScheme.nearestTime(from)),
        to.isAfter(last) ? all.to() : prefix(subject, last));
  }

  /** The keys among which the record is. */
  public Span span() {
    return name.indexOf('x') == TIME_DIGITS && name.indexOf('-') > TIME_DIGITS
        ? Span.of(
            Own.HISTORY,
            subject + "#" + name.substring(0, TIME_DIGITS) + "#" + name.substring(TIME_DIGITS))
        : Span.of(Own.HISTORY, subject + "#");
  }

  /** The names of a batch's records, by their numbers. */
  public static IntFunction<String> namesOf(long batch) {
    String start = "x" + HexFormat.of().toHexDigits(batch) + "-";
    return number -> start.concat(HexFormat.of().toHexDigits(number, 5));
  }

  @Override
  public String toString() {
    return subject + "-" + name;
  }

  private static boolean isNew(String name) {
    return name.startsWith("x");
  }

  private static String prefix(String subject, Instant time) {
    return Keys.of(Own.HISTORY, subject + "#" + digits(time));
  }

  private static String digits(Instant time) {
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(time.getEpochSecond() + YEAR_ZERO, SECOND_DIGITS)
        .concat(hex.toHexDigits(time.getNano()));
  }
}
