package dev.tine.dynamodb.internal;

import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;

class MemoryStoreConformanceTest extends StoreConformance {
  @Override
  OrderedStore newStore() {
    return new MemoryStore();
  }
}
