package dev.tine.internal.layout;

import dev.tine.internal.keys.KeyText;
import dev.tine.internal.store.ItemKey;

/**
 * The encoded keys from {@code from} and under {@code to}. Both start with {@code first}, which is
 * a key's first part, unless {@code to} is {@link KeyText#past} it.
 */
public record Span(String first, String from, String to) {
  /** Sorts after every lane's cell of the key that it is added to, and before the next key. */
  public static final String AFTER = "~";

  /** All keys with a prefix. */
  public static Span of(String prefix) {
    return new Span(prefix.substring(0, KeyText.firstLength(prefix)), prefix, KeyText.past(prefix));
  }

  boolean isEmpty() {
    return ItemKey.compare(from, to) >= 0;
  }
}
