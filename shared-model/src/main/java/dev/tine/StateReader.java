package dev.tine;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads committed values of a state, merged over all lanes.
 *
 * <p>A <em>prefix</em> is the first parts of a key as text, such as {@code "acme", "2026-03"}. Text
 * that is no value of its part is an {@link IllegalArgumentException}. Only a {@linkplain
 * Storage#spread spread} state can be read with no prefix. Ranges see committed values key by key:
 * they may have a running batch's effect on some keys and not yet on others.
 *
 * @param <K> the type of a key
 * @param <V> the type of a value
 */
public interface StateReader<K, V> {
  /** The value of a key, or null if it has none. */
  @Nullable V get(K key);

  /** The keys with a prefix and their values, in the order of the keys' parts. */
  List<Keyed<K, V>> range(String... prefix);

  /**
   * The {@code n} keys with a prefix whose values are greatest, greatest first; of equals, the
   * lesser key first. It reads every key with the prefix, and no other.
   */
  List<Keyed<K, V>> top(int n, Comparator<? super V> order, String... prefix);

  /**
   * The keys with a prefix, to be narrowed and then listed, paged, ranked or counted. Null stands
   * for an optional part that is empty.
   *
   * @throws UnsupportedOperationException in a reader of your own that does not override this
   */
  default KeyRange<K, V> select(@Nullable String... prefix) {
    throw new UnsupportedOperationException(getClass().getName() + " does not implement select.");
  }

  /**
   * Whether a window has been closed by {@code tine close}, so that its values never change again.
   * In a reader of your own that does not override this, none has.
   */
  default boolean isFinal(Window window) {
    return false;
  }
}
