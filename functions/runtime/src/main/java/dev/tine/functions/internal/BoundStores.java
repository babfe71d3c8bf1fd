package dev.tine.functions.internal;

import dev.tine.definition.internal.StoreBindings;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.StoreProviders;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;

/** Opens the stores that {@link Variables#STORES} names. */
final class BoundStores {
  private BoundStores() {}

  /** Returns the store of each bound state, not connected yet. States of one URL share a store. */
  static Map<String, Backing> open(
      String bindings, Plan plan, StoreProviders drivers, RequestLog log) {
    Map<URI, Backing> opened = new HashMap<>();
    Map<String, Backing> bound = new HashMap<>();
    try {
      StoreBindings.read(bindings)
          .forEach(
              (state, url) -> {
                StoreBindings.requireState(plan.describe(), state);
                bound.put(
                    state,
                    opened.computeIfAbsent(url, first -> logged(url, drivers.open(url), log)));
              });
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The function's variable %s is wrong. %s".formatted(Variables.STORES, e.getMessage()), e);
    }
    return Map.copyOf(bound);
  }

  private static Backing logged(URI url, Backing store, RequestLog log) {
    return store instanceof Backing.Files bucket && store.kind().equals("s3")
        ? new Backing.Files(store.kind(), log.watching(url, bucket.files()))
        : store;
  }
}
