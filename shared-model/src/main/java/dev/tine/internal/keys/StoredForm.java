package dev.tine.internal.keys;

import java.time.Instant;
import java.util.Locale;

/** How the text of a key part is stored, so that stored keys sort in the order that is wanted. */
enum StoredForm {
  /** As it is. */
  PLAIN,

  /** A letter that counts the digits, then those; or "-" and the distance from the least long. */
  WHOLE,

  /** The seconds, and then the nanoseconds, that remain until the end of the year 9999. */
  NEWEST_FIRST;

  private static final long LAST_SECOND = 253_402_300_799L;
  private static final int LAST_NANO = 999_999_999;
  private static final int SECOND_DIGITS = 12;

  String store(String text) {
    return switch (this) {
      case PLAIN -> text;
      case WHOLE ->
          text.startsWith("-")
              ? String.format(Locale.ROOT, "-%019d", Long.parseLong(text) - Long.MIN_VALUE)
              : (char) ('a' + text.length() - 1) + text;
      case NEWEST_FIRST -> {
        Instant time = Instant.parse(text);
        yield String.format(
            Locale.ROOT,
            "%012d%09d",
            LAST_SECOND - time.getEpochSecond(),
            LAST_NANO - time.getNano());
      }
    };
  }

  String text(String stored) {
    return switch (this) {
      case PLAIN -> stored;
      case WHOLE ->
          stored.startsWith("-")
              ? Long.toString(Long.parseLong(stored.substring(1)) + Long.MIN_VALUE)
              : stored.substring(1);
      case NEWEST_FIRST ->
          Instant.ofEpochSecond(
                  LAST_SECOND - Long.parseLong(stored.substring(0, SECOND_DIGITS)),
                  LAST_NANO - Long.parseLong(stored.substring(SECOND_DIGITS)))
              .toString();
    };
  }
}
