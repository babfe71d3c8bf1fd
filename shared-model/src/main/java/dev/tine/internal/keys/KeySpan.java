package dev.tine.internal.keys;

import dev.tine.internal.store.ItemKey;
import org.jspecify.annotations.Nullable;

/**
 * The encoded keys from one text on, and under another.
 *
 * @param first the first part that they all have, or empty if they may have any
 * @param to null if there is no upper bound, which is so only where {@code first} is empty
 * @param window where {@code first} is empty, the second part that they all have; or empty
 */
public record KeySpan(String first, String from, @Nullable String to, String window) {
  /** Sorts after the key that it is added to, and before the next key. */
  private static final String AFTER = "~";

  /** The keys that start with some whole parts, or with none. */
  public static KeySpan of(String prefix) {
    return new KeySpan(
        prefix.substring(0, KeyText.firstLength(prefix)),
        prefix,
        prefix.isEmpty() ? null : KeyText.past(prefix),
        "");
  }

  /** Those of these keys that are not before a text. */
  public KeySpan from(String lower) {
    return ItemKey.compare(lower, from) > 0 ? new KeySpan(first, lower, to, window) : this;
  }

  /** Those of these keys that are before a text. */
  KeySpan under(String upper) {
    return isUnderEnd(upper) ? new KeySpan(first, from, upper, window) : this;
  }

  KeySpan inWindow(String part) {
    return new KeySpan(first, from, to, part);
  }

  /** Those of these keys that are listed after a key. */
  public KeySpan after(String key) {
    return from(key + AFTER);
  }

  public boolean isEmpty() {
    return !isUnderEnd(from);
  }

  /** Whether a key is within the bounds and the window. */
  public boolean contains(String key) {
    return ItemKey.compare(key, from) >= 0
        && isUnderEnd(key)
        && key.startsWith(window, KeyText.firstLength(key));
  }

  public boolean isUnderEnd(String text) {
    return to == null || ItemKey.compare(text, to) < 0;
  }
}
