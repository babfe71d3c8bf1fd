package dev.tine.internal.keys;

import java.time.Instant;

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
              ? "-" + digits(Long.parseLong(text) - Long.MIN_VALUE, 19)
              : (char) ('a' + text.length() - 1) + text;
      case NEWEST_FIRST -> {
        Instant time = Instant.parse(text);
        yield digits(LAST_SECOND - time.getEpochSecond(), SECOND_DIGITS)
            + digits(LAST_NANO - time.getNano(), 9);
      }
    };
  }

  private static String digits(long number, int count) {
    String digits = Long.toString(number);
    return "0".repeat(count - digits.length()) + digits;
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
