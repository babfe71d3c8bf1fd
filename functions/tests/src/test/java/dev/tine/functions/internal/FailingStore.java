package dev.tine.functions.internal;

import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Stores;
import java.util.function.Predicate;

/** Stores in memory, whose table is down from the moment that their contents meet a condition. */
final class FailingStore {
  private final Stores memory = Functions.inMemory();
  private Predicate<Stores> isDown;

  FailingStore(Predicate<Stores> isDown) {
    this.isDown = isDown;
  }

  void comeBack() {
    isDown = contents -> false;
  }

  Stores stores() {
    OrderedStore table =
        new ForwardingStore(memory.home()) {
          @Override
          protected void beforeRequest() {
            if (isDown.test(memory)) {
              throw new StoreException("The store is down.", null);
            }
          }
        };
    return Stores.of(table, memory.bucket());
  }
}
