package dev.tine.meters.internal.text;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Gives texts and numbers that look the same one spelling. */
public final class Plain {
  /** White space, and the signs that cannot be seen. */
  private static final String BLANK = "[\\s\\p{Z}\\u00AD\\u200B\\u200E\\u200F\\u2060\\uFEFF]";

  private static final Pattern ENDS =
      Pattern.compile("^%1$s++|(?<!%1$s)%1$s++\\z".formatted(BLANK));

  private Plain() {}

  /** Text in Unicode's composed form, with nothing blank at its ends. */
  public static String text(String text) {
    return isAscii(text)
        ? text
        : Normalizer.normalize(ENDS.matcher(text).replaceAll(""), Normalizer.Form.NFC);
  }

  /** One spelling of a number. */
  public static String number(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  /** Whether a text is ASCII, and plain as it stands. */
  public static boolean isAscii(String text) {
    int last = text.length() - 1;
    for (int i = 0; i <= last; i++) {
      char c = text.charAt(i);
      if (c >= 0x80 || (c <= ' ' && (i == 0 || i == last))) {
        return false;
      }
    }
    return true;
  }
}
