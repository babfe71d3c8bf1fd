package dev.tine.internal.store;

import java.util.Map;
import java.util.Optional;

/**
 * Where a deploy keeps things.
 *
 * @param home the tables, which hold the log, the manifest, small runs and cells
 * @param bucket holds large segments and runs
 * @param bound by the name of a state, where its values are kept, if the deploy says so
 */
public record Stores(OrderedStore home, FileStore bucket, Map<String, Backing> bound) {
  /** Stores with no state bound elsewhere. */
  public static Stores of(OrderedStore home, FileStore bucket) {
    return new Stores(home, bucket, Map.of());
  }

  /** The kind of store that a state is bound to, if it is. */
  public Optional<String> kindOf(String state) {
    return Optional.ofNullable(bound.get(state)).map(Backing::kind);
  }
}
