package dev.tine;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads committed values of a state, as of one txid.
 *
 * <p>A <em>prefix</em> is the first parts of a key as text, such as {@code "acme", "2026-03"}. Text
 * that is no value of its part is an {@link IllegalArgumentException}. A range of a state with
 * {@linkplain Storage cells} sees committed values key by key. Only Tine implements this, and a
 * release may add methods.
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
   */
  KeyRange<K, V> select(@Nullable String... prefix);

  /**
   * Whether {@code tine close} has frozen a window, so that its values never change again. None of
   * a state with {@link State#acceptLate} is.
   */
  boolean isFinal(Window window);
}
