package dev.tine.conformance.internal;

import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.MemoryFileStore;

class MemoryFileStoreConformanceTest extends FileStoreConformance {
  @Override
  protected FileStore newStore() {
    return new MemoryFileStore();
  }
}
