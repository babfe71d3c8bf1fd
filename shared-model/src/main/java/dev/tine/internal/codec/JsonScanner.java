package dev.tine.internal.codec;

import static dev.tine.internal.codec.ByteSource.END;

import java.util.Arrays;

/**
 * Finds where JSON values end, by their brackets and strings alone. It is not a parser, because a
 * parser stops at the first wrong token, and the values after that token must still be found. The
 * decoder checks each value.
 */
final class JsonScanner {
  /** The end of a value that has none. */
  static final long NEVER = -1;

  /** Far past the nesting that a record may have, so that a deep record spares its neighbours. */
  private static final int DEEPEST = 1_024;

  private final ByteSource text;
  private long[] open = new long[8];

  /**
   * The brackets that were open when the last scan failed. A scan from one of them would fail at
   * the same place. Skipping those scans is what keeps a text of many cut lines linear.
   */
  private long[] neverClosed = new long[0];

  JsonScanner(ByteSource text) {
    this.text = text;
  }

  static boolean opens(int c) {
    return c == '{' || c == '[';
  }

  static boolean closes(int c) {
    return c == '}' || c == ']';
  }

  static boolean endsLine(int c) {
    return c == '\n' || c == '\r' || c == END;
  }

  /** Includes the record separator, which a JSON text sequence has before each value. */
  static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= 0x1F);
  }

  /** The offset after the object or array that starts here, or {@link #NEVER}. */
  long endOfBrackets(long start) {
    if (Arrays.binarySearch(neverClosed, start) >= 0) {
      return NEVER;
    }
    int depth = 0;
    int previous = END;
    boolean newLine = false;
    for (long at = start; ; at++) {
      int c = text.at(at);
      if (isSpace(c)) {
        newLine |= endsLine(c);
        continue;
      }
      if (c == END || (newLine && !mayStartLine(c, previous, text.at(open[depth - 1])))) {
        break;
      }
      if (c == '"') {
        at = endOfString(at) - 1;
        if (at < 0) {
          break;
        }
      } else if (opens(c)) {
        if (depth == DEEPEST) {
          break;
        }
        open = depth < open.length ? open : Arrays.copyOf(open, 2 * depth);
        open[depth++] = at;
      } else if (closes(c)) {
        if (text.at(open[depth - 1]) != (c == '}' ? '{' : '[')) {
          break;
        }
        if (--depth == 0) {
          return at + 1;
        }
      }
      previous = c;
      newLine = false;
    }
    neverClosed = Arrays.copyOf(open, depth);
    return NEVER;
  }

  /** Keeps two cut lines, whose brackets happen to match, from enclosing the lines between them. */
  private static boolean mayStartLine(int c, int previous, int innermost) {
    if (opens(c)) {
      return innermost == '{' ? previous == ':' : previous == '[' || previous == ',';
    }
    return !closes(previous) || c == ',' || closes(c);
  }

  /** The offset after the string that starts here, or {@link #NEVER} if its line ends first. */
  long endOfString(long start) {
    boolean escaped = false;
    for (long at = start + 1; ; at++) {
      int c = text.at(at);
      if (endsLine(c)) {
        return NEVER;
      }
      if (c == '"' && !escaped) {
        return at + 1;
      }
      escaped = c == '\\' && !escaped;
    }
  }

  /** The first offset from here that is not white space or a byte order mark. */
  long skipSpace(long from) {
    long at = skipSpaceInLine(from);
    while (text.at(at) != END && endsLine(text.at(at))) {
      at = skipSpaceInLine(at + 1);
    }
    return at;
  }

  /** Like {@link #skipSpace}, but stops at the end of the line. */
  long skipSpaceInLine(long from) {
    long at = from;
    while (true) {
      int c = text.at(at);
      if (isSpace(c) && !endsLine(c)) {
        at++;
      } else if (c == 0xEF && text.at(at + 1) == 0xBB && text.at(at + 2) == 0xBF) {
        at += 3;
      } else {
        return at;
      }
    }
  }

  /** The offset after the last byte of this line that is not white space, and at least this one. */
  long endOfLine(long from) {
    long end = from;
    for (long at = from; !endsLine(text.at(at)); at++) {
      end = isSpace(text.at(at)) ? end : at + 1;
    }
    return end;
  }

  long startOfLine(long from) {
    long at = from;
    while (at > 0 && !endsLine(text.at(at - 1))) {
      at--;
    }
    return at;
  }

  /** How many spaces and tabs the line of this offset starts with. */
  long indent(long within) {
    long start = startOfLine(within);
    long at = start;
    while (text.at(at) == ' ' || text.at(at) == '\t') {
      at++;
    }
    return at - start;
  }

  /** Whether these bytes are one string, or have only what a number or a keyword has. */
  boolean isScalar(long start, long end) {
    if (text.at(start) == '"') {
      return endOfString(start) == end;
    }
    StringBuilder word = new StringBuilder();
    boolean number = true;
    for (long at = start; at < end; at++) {
      number &= "0123456789+-.eE".indexOf(text.at(at)) >= 0;
      if (word.length() <= "false".length()) {
        word.append((char) text.at(at));
      }
    }
    return number || "true".contentEquals(word) || "false".contentEquals(word);
  }
}
