package dev.tine.internal.codec;

import org.jspecify.annotations.Nullable;

/** Finds the values of {@link PlainJson}. At anything else, valid or not, it gives up. */
public final class PlainScanner {
  private static final int DEEPEST = 8;
  private static final int MOST_DIGITS = 18;
  private static final int EXPONENT_DIGITS = 2;
  private static final int MOST_VALUES = 4_096;
  private static final int LONGEST_NAME = 256;

  /** Each field is compared with those before it. */
  private static final int MOST_FIELDS = 64;

  /** By its value, whether a byte stands for itself in a string. */
  private static final boolean[] ORDINARY = new boolean[256];

  static {
    for (int c = ' '; c <= '~'; c++) {
      ORDINARY[c] = c != '"' && c != '\\';
    }
  }

  private final byte[] bytes;
  private int at;

  /** How many more values the object in hand may have, which bounds the memory that it takes. */
  private int room;

  public PlainScanner(byte[] bytes, int from) {
    this.bytes = bytes;
    this.at = from;
  }

  /** Passes over the next value and returns it, if it is a plain object. */
  public @Nullable PlainJson object() {
    PlainJson object = new PlainJson(bytes);
    room = MOST_VALUES;
    return value(object, 0) && bytes[object.from] == '{' ? object : null;
  }

  /** Like {@link #object}, if nothing follows. */
  @Nullable PlainJson lastObject() {
    PlainJson object = object();
    return isAtEnd() ? object : null;
  }

  /** Passes over the next token if it is this one. */
  public boolean skip(char token) {
    skipSpace();
    return take(token);
  }

  public boolean isAtEnd() {
    skipSpace();
    return at == bytes.length;
  }

  /** The first offset from one on whose byte does not stand for itself in a string. */
  static int endOfOrdinary(byte[] bytes, int from) {
    int end = from;
    while (end < bytes.length && ORDINARY[bytes[end] & 0xFF]) {
      end++;
    }
    return end;
  }

  static boolean isDigit(byte c) {
    return c >= '0' && c <= '9';
  }

  private boolean value(PlainJson value, int depth) {
    if (isAtEnd() || depth == DEEPEST || room-- == 0) {
      return false;
    }
    value.from = at;
    boolean isPlain =
        switch (bytes[at++]) {
          case '"' -> text();
          case '{' -> skip('}') || fields(value, depth + 1);
          case '[' -> skip(']') || elements(value, depth + 1);
          case 't' -> word("rue");
          case 'f' -> word("alse");
          case 'n' -> word("ull");
          default -> number(value.from);
        };
    value.to = at;
    return isPlain;
  }

  private boolean fields(PlainJson object, int depth) {
    PlainJson last = null;
    int count = 0;
    do {
      PlainJson field = new PlainJson(bytes);
      if (++count > MOST_FIELDS
          || !name(field)
          || !skip(':')
          || !value(field, depth)
          || !sortIn(object, field)) {
        return false;
      }
      last = append(object, last, field);
    } while (skip(','));
    return skip('}');
  }

  private boolean elements(PlainJson array, int depth) {
    PlainJson last = null;
    do {
      last = append(array, last, new PlainJson(bytes));
      if (!value(last, depth)) {
        return false;
      }
    } while (skip(','));
    return skip(']');
  }

  private static PlainJson append(PlainJson parent, @Nullable PlainJson last, PlainJson child) {
    if (last == null) {
      parent.first = child;
    } else {
      last.next = child;
    }
    return child;
  }

  /** Returns false if the object has that name already. */
  private boolean sortIn(PlainJson object, PlainJson field) {
    PlainJson before = null;
    PlainJson after = object.firstByName;
    int order = -1;
    while (after != null && (order = compareNames(after, field)) < 0) {
      before = after;
      after = after.nextByName;
    }
    field.nextByName = after;
    if (before == null) {
      object.firstByName = field;
    } else {
      before.nextByName = field;
    }
    return order != 0;
  }

  private int compareNames(PlainJson one, PlainJson other) {
    int i = one.nameFrom;
    int j = other.nameFrom;
    for (; i < one.nameTo && j < other.nameTo; i++, j++) {
      if (bytes[i] != bytes[j]) {
        return bytes[i] - bytes[j];
      }
    }
    return (one.nameTo - i) - (other.nameTo - j);
  }

  private boolean name(PlainJson field) {
    if (!skip('"')) {
      return false;
    }
    field.nameFrom = at;
    boolean isPlain = text();
    field.nameTo = at - 1;
    return isPlain && at - field.nameFrom <= LONGEST_NAME;
  }

  private boolean text() {
    at = endOfOrdinary(bytes, at);
    return take('"');
  }

  private boolean number(int start) {
    int first = bytes[start] == '-' ? start + 1 : start;
    at = first;
    int whole = digits();
    if (whole == 0
        || (whole > 1 && bytes[first] == '0')
        || (take('.') && digits() == 0)
        || at - first > MOST_DIGITS) {
      return false;
    }
    if (!take('E') && !take('e')) {
      return true;
    }
    int exponent = digits();
    return exponent > 0 && exponent <= EXPONENT_DIGITS;
  }

  private int digits() {
    int start = at;
    while (at < bytes.length && isDigit(bytes[at])) {
      at++;
    }
    return at - start;
  }

  private boolean word(String rest) {
    for (int i = 0; i < rest.length(); i++) {
      if (!take(rest.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private boolean take(char c) {
    if (at < bytes.length && bytes[at] == c) {
      at++;
      return true;
    }
    return false;
  }

  private void skipSpace() {
    while (at < bytes.length
        && bytes[at] <= ' '
        && (bytes[at] == ' ' || bytes[at] == '\n' || bytes[at] == '\r' || bytes[at] == '\t')) {
      at++;
    }
  }
}
