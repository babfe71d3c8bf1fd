package dev.tine.memcached.internal;

import static dev.tine.conformance.internal.MarkableStoreConformance.assertStops;

import dev.tine.internal.store.StoreUrl;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EvictionTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"evictions", "slab_reassign_evictions_nomem", "slab_reassign_busy_deletes"})
  void eachCounterOfDroppedItemsStopsTheState(String counter) {
    Map<String, String> counters = new HashMap<>(Map.of("evictions", "0"));
    counters.put(counter, "1");

    try (Node node = new Node(new StoreUrl.Server("cache", 11211))) {
      assertStops(() -> Eviction.checkCounters(node, counters), "has evicted items");
    }
  }
}
