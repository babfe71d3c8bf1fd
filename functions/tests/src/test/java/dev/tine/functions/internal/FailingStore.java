package dev.tine.functions.internal;

import dev.tine.internal.store.Head;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.StoreException;
import java.lang.reflect.Proxy;
import java.util.List;

/** A memory store that goes down once a number of txids have committed. */
final class FailingStore {
  private final Store memory = new MemoryStore();
  private int commitsLeft;

  FailingStore(int commits) {
    commitsLeft = commits;
  }

  void recover() {
    commitsLeft = Integer.MAX_VALUE;
  }

  Store store() {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (self, method, arguments) -> {
              if (commitsLeft == 0) {
                throw new StoreException("The store is down.", null);
              }
              if (arguments[0] instanceof List<?> list
                  && list.stream().anyMatch(FailingStore::commits)) {
                commitsLeft--;
              }
              return method.invoke(memory, arguments);
            });
  }

  private static boolean commits(Object argument) {
    return argument instanceof Store.Put put
        && put.item() instanceof Head head
        && head.committed() > 0
        && head.open() == null
        && head.leaseUntil() == 0;
  }
}
