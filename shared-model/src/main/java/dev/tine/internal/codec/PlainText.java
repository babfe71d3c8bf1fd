package dev.tine.internal.codec;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Optional;

/** Finds the plain spelling of a name that can be written in several ways which look the same. */
public final class PlainText {
  /**
   * No-break spaces, and marks of no width that come along when text is copied. Joiners and tags
   * are not among them, since some words and emoji end in one.
   */
  private static final String UNSEEN =
      "\u0085\u00a0\u00ad\u2007\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u202f\u2060\u2066\u2067\u2068\u2069\ufeff";

  /** From here on, neighbouring whole numbers are one double. */
  private static final BigDecimal INEXACT = BigDecimal.valueOf(1L << 53);

  private static final int LONGEST_FRACTION = 1_000;

  private PlainText() {}

  /** The text in composed form, with nothing blank at its ends. */
  public static String of(String text) {
    return isPlainAscii(text) ? text : Normalizer.normalize(trimmed(text), Normalizer.Form.NFC);
  }

  /**
   * The digits of a number that was written with a point or an exponent. There are none if it is so
   * large that whatever wrote it may have rounded two names to one.
   */
  public static Optional<String> of(BigDecimal number) {
    return Math.abs((long) number.scale()) > LONGEST_FRACTION
            || number.abs().compareTo(INEXACT) >= 0
        ? Optional.empty()
        : Optional.of(number.stripTrailingZeros().toPlainString());
  }

  /** The text without white space, no-break spaces and invisible characters at its ends. */
  public static String trimmed(String text) {
    int start = start(text);
    return text.substring(start, end(text, start));
  }

  /**
   * What hides in this text, in words that follow its name. Ordinary white space does not hide: it
   * shows between the quotation marks.
   */
  public static Optional<String> oddity(String text) {
    if (isPlainAscii(text)) {
      return Optional.empty();
    }
    int start = start(text);
    int end = end(text, start);
    if (end - start < text.length()) {
      String ends = text.substring(0, start) + text.substring(end);
      for (int i = 0; i < ends.length(); i++) {
        if (UNSEEN.indexOf(ends.charAt(i)) >= 0) {
          return Optional.of(
              "starts or ends with U+%04X, a no-break space or an invisible character"
                  .formatted((int) ends.charAt(i)));
        }
      }
    }
    return Normalizer.isNormalized(text, Normalizer.Form.NFC)
        ? Optional.empty()
        : Optional.of(
            "is not in Unicode's composed form (NFC), as when an accent is a character of its own");
  }

  /** Whether a text is printable ASCII with no space at its ends, which has only one spelling. */
  static boolean isPlainAscii(String text) {
    int last = text.length() - 1;
    for (int i = 0; i <= last; i++) {
      char c = text.charAt(i);
      if (c > '~' || (c <= ' ' && (c < ' ' || i == 0 || i == last))) {
        return false;
      }
    }
    return true;
  }

  private static int start(String text) {
    int start = 0;
    while (start < text.length() && isBlank(text.charAt(start))) {
      start++;
    }
    return start;
  }

  private static int end(String text, int start) {
    int end = text.length();
    while (end > start && isBlank(text.charAt(end - 1))) {
      end--;
    }
    return end;
  }

  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || (c > '~' && UNSEEN.indexOf(c) >= 0);
  }
}
