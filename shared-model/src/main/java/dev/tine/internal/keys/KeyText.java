package dev.tine.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.Limits;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Joins texts into one, such that different lists give different texts, and the texts sort by UTF-8
 * bytes as the lists do. Each part ends in {@code #}. A character up to {@code $} is written as
 * {@code $} and two hex digits, which leaves the terminator below everything in a part.
 */
public final class KeyText {
  private static final char END = '#';
  private static final char ESCAPE = '$';

  private KeyText() {}

  /** One part, with its terminator. */
  public static String part(String text) {
    return escaped(text).concat("#");
  }

  public static List<String> split(String joined) {
    List<String> parts = new ArrayList<>();
    for (int from = 0, to; (to = joined.indexOf(END, from)) >= 0; from = to + 1) {
      parts.add(unescaped(joined.substring(from, to)));
    }
    return parts;
  }

  /** The length of the first part, with its terminator. */
  public static int firstLength(String joined) {
    return joined.indexOf(END) + 1;
  }

  /** A text above every key that starts with these parts, and below every later key. */
  public static String past(String prefix) {
    return prefix.substring(0, prefix.length() - 1) + ESCAPE;
  }

  /** Returns its argument, unless that is longer than a key may be. */
  public static String bounded(String what, String joined) {
    // A char is at most three bytes, so most keys need not be encoded to be measured.
    if (joined.length() > Limits.KEY_BYTES / 3) {
      int bytes = joined.getBytes(UTF_8).length;
      if (bytes > Limits.KEY_BYTES) {
        throw new IllegalArgumentException(
            "%s takes %s bytes, and the limit is %s.".formatted(what, bytes, Limits.KEY_BYTES));
      }
    }
    return joined;
  }

  /** One part, without its terminator. */
  static String escaped(String text) {
    for (int i = 0, length = text.length(); i < length; i++) {
      char c = text.charAt(i);
      if (c <= ESCAPE || Character.isSurrogate(c)) {
        return withEscapes(text);
      }
    }
    return text;
  }

  private static String unescaped(String part) {
    if (part.indexOf(ESCAPE) < 0) {
      return part;
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < part.length(); i++) {
      char c = part.charAt(i);
      if (c == ESCAPE) {
        c = (char) HexFormat.fromHexDigits(part, i + 1, i + 3);
        i += 2;
      }
      text.append(c);
    }
    return text.toString();
  }

  private static String withEscapes(String text) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (Character.getType(point) == Character.SURROGATE) {
        // UTF-8 would store every lone surrogate as the same '?', and so merge different keys.
        throw new IllegalArgumentException("A key holds half of a surrogate pair.");
      } else if (point <= ESCAPE) {
        out.append(ESCAPE).append(HexFormat.of().toHexDigits((byte) point));
      } else {
        out.appendCodePoint(point);
      }
      i += Character.charCount(point);
    }
    return out.toString();
  }
}
