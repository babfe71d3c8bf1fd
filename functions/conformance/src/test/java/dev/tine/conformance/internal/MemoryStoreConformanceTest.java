package dev.tine.conformance.internal;

import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;

class MemoryStoreConformanceTest extends OrderedStoreConformance {
  @Override
  protected OrderedStore newStore() {
    return new MemoryStore();
  }
}
