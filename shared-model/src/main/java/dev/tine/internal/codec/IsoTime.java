package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the usual form of a time, such as {@code 2026-03-01T10:00:00.250+01:00}, many
 * times as fast as a formatter. Whatever it does not know is left to one.
 */
public final class IsoTime {
  private static final int SECONDS_END = "2026-03-01T10:00:00".length();
  private static final int OFFSET_LENGTH = "+01:00".length();
  private static final int NANO_DIGITS = 9;

  private static final long YEAR_10000 = 253_402_300_800L;

  private IsoTime() {}

  /** Does what {@link Instant#parse} does. */
  public static Instant parse(String text) {
    Instant time = usual(text);
    return time == null ? Instant.parse(text) : time;
  }

  /** The time, or null if the text has another form or is no valid time. */
  static @Nullable Instant usual(String text) {
    int length = text.length();
    if (length <= SECONDS_END
        || text.charAt(4) != '-'
        || text.charAt(7) != '-'
        || text.charAt(10) != 'T'
        || text.charAt(13) != ':'
        || text.charAt(16) != ':') {
      return null;
    }
    boolean utc = text.charAt(length - 1) == 'Z';
    int end = length - (utc ? 1 : OFFSET_LENGTH);
    int year = number(text, 0, 4, 9999);
    int month = number(text, 5, 7, 12);
    int day = number(text, 8, 10, 31);
    int hour = number(text, 11, 13, 23);
    int minute = number(text, 14, 16, 59);
    int second = number(text, 17, SECONDS_END, 59);
    int nanos = nanos(text, end);
    int offset = utc ? 0 : offset(text, end);
    if ((year | hour | minute | second | nanos | offset) < 0
        || month < 1
        || day < 1
        || day > Month.of(month).length(Year.isLeap(year))) {
      return null;
    }
    long local =
        LocalDate.of(year, month, day).toEpochDay() * 86_400
            + hour * 3_600L
            + minute * 60L
            + second;
    return Instant.ofEpochSecond(text.charAt(end) == '-' ? local + offset : local - offset, nanos);
  }

  /** What {@link Instant#toString} gives for a time that {@link #usual} has read from this text. */
  static String plain(Instant time, String text) {
    return text.length() == length(time.get(NANO_OF_SECOND)) && text.endsWith("Z")
        ? text
        : format(time);
  }

  /** Does what {@link Instant#toString} does. */
  public static String format(Instant time) {
    long second = time.getEpochSecond();
    if (second < 0 || second >= YEAR_10000) {
      return time.toString();
    }
    LocalDate date = LocalDate.ofEpochDay(second / 86_400);
    int ofDay = (int) (second % 86_400);
    byte[] text = "0000-00-00T00:00:00.000000000Z".getBytes(ISO_8859_1);
    write(date.getYear(), text, 4);
    write(date.getMonthValue(), text, 7);
    write(date.getDayOfMonth(), text, 10);
    write(ofDay / 3_600, text, 13);
    write(ofDay / 60 % 60, text, 16);
    write(ofDay % 60, text, SECONDS_END);
    write(time.getNano(), text, text.length - 1);
    int length = length(time.getNano());
    text[length - 1] = 'Z';
    return new String(text, 0, length, ISO_8859_1);
  }

  /** The length of a time's text, whose fraction has no, three, six or nine digits. */
  private static int length(int nanos) {
    return SECONDS_END
        + (nanos == 0 ? 1 : nanos % 1_000_000 == 0 ? 5 : nanos % 1_000 == 0 ? 8 : 11);
  }

  private static void write(int number, byte[] text, int end) {
    for (int rest = number, at = end - 1; rest > 0; rest /= 10, at--) {
      text[at] = (byte) ('0' + rest % 10);
    }
  }

  // Each of these returns -1 for text that does not fit.

  private static int nanos(String text, int end) {
    if (end == SECONDS_END) {
      return 0;
    }
    int digits = end - SECONDS_END - 1;
    if (digits < 1 || digits > NANO_DIGITS || text.charAt(SECONDS_END) != '.') {
      return -1;
    }
    int nanos = number(text, SECONDS_END + 1, end, Integer.MAX_VALUE);
    for (; digits < NANO_DIGITS && nanos > 0; digits++) {
      nanos *= 10;
    }
    return nanos;
  }

  /** The seconds of an offset, without its sign. */
  private static int offset(String text, int at) {
    int hours = number(text, at + 1, at + 3, 17);
    int minutes = number(text, at + 4, at + OFFSET_LENGTH, 59);
    boolean signed = text.charAt(at) == '+' || text.charAt(at) == '-';
    return signed && text.charAt(at + 3) == ':' && (hours | minutes) >= 0
        ? hours * 3_600 + minutes * 60
        : -1;
  }

  private static int number(String text, int from, int to, int most) {
    int number = 0;
    for (int at = from; at < to; at++) {
      int digit = text.charAt(at) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = 10 * number + digit;
    }
    return number <= most ? number : -1;
  }
}
