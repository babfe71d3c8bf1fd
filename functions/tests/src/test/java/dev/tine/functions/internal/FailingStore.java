package dev.tine.functions.internal;

import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.StoreException;
import java.util.List;

/** A memory store that goes down once a number of txids have committed. */
final class FailingStore {
  private final OrderedStore memory = new MemoryStore();
  private int commitsLeft;

  FailingStore(int commits) {
    commitsLeft = commits;
  }

  void recover() {
    commitsLeft = Integer.MAX_VALUE;
  }

  OrderedStore store() {
    return new ForwardingStore(memory) {
      @Override
      protected void beforeRequest() {
        if (commitsLeft == 0) {
          throw new StoreException("The store is down.", null);
        }
      }

      @Override
      public List<Put> put(List<Put> puts) {
        List<Put> refused = super.put(puts);
        if (puts.stream().anyMatch(FailingStore::commits)) {
          commitsLeft--;
        }
        return refused;
      }
    };
  }

  private static boolean commits(Store.Put put) {
    return put.item() instanceof Head head
        && head.committed() > 0
        && head.open() == null
        && head.leaseUntil() == 0;
  }
}
