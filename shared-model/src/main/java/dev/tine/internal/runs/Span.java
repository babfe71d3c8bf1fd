package dev.tine.internal.runs;

/** The {@link Keys} from one on, and under another. */
public record Span(String from, String to) {
  public static final Span ALL = new Span("", Keys.past(""));

  /** The keys of a space whose text starts with a prefix, which may be empty. */
  public static Span of(String space, String prefix) {
    return startingWith(Keys.of(space, prefix));
  }

  public static Span startingWith(String prefix) {
    return new Span(prefix, Keys.past(prefix));
  }

  /** Those of these keys that follow one. No key is empty, so "" leaves them all. */
  public Span after(String key) {
    return key.compareTo(from) < 0 ? this : new Span(Keys.next(key), to);
  }

  public boolean isEmpty() {
    return from.compareTo(to) >= 0;
  }

  /** Whether it shares a key with those from {@code first} to {@code last}, both included. */
  public boolean overlaps(String first, String last) {
    return !isEmpty() && last.compareTo(from) >= 0 && first.compareTo(to) < 0;
  }
}
