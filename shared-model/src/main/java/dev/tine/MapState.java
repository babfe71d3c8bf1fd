package dev.tine;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A state as the updater of {@link Stream#partitionPersist} sees it: with every earlier batch, and
 * with its own changes. A value that is changed must be put again.
 *
 * <p>Only Tine implements this, and a release may add methods.
 *
 * @param <K> the type of a key
 * @param <V> the type of a value
 */
public interface MapState<K, V> {
  /** The value of a key, or null if it has none. */
  @Nullable V get(K key);

  /** The values of those keys that have one. This is one round trip, where get is one per key. */
  Map<K, V> getAll(Collection<? extends K> keys);

  /** Sets the value of a key. */
  void put(K key, V value);

  /** Takes away the value of a key. */
  void remove(K key);
}
