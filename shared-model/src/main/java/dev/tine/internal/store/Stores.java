package dev.tine.internal.store;

import java.util.Map;
import java.util.Optional;

/**
 * Where a deploy keeps things.
 *
 * @param home holds the manifest, heads, intents, receipts and dead letters, and every state that
 *     is not bound elsewhere
 * @param bound by the name of a state, where its values are kept
 */
public record Stores(OrderedStore home, Map<String, Backing> bound, FileRules fileRules) {
  public Stores(OrderedStore home, Map<String, Backing> bound) {
    this(home, bound, FileRules.forHeap(Runtime.getRuntime().maxMemory()));
  }

  /** Everything in one store. */
  public static Stores of(OrderedStore home) {
    return new Stores(home, Map.of());
  }

  /** The kind of store that a state is bound to, if it is. */
  public Optional<String> kindOf(String state) {
    return Optional.ofNullable(bound.get(state)).map(Backing::kind);
  }
}
