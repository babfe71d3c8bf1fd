package dev.tine.dynamodb.internal;

import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Store;

class MemoryStoreConformanceTest extends StoreConformance {
  @Override
  Store newStore() {
    return new MemoryStore();
  }
}
