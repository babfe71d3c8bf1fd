package dev.tine.bench.internal;

import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.OrderedStore;
import java.util.List;

/** Tells of each write to the log, as soon as it has been made. */
final class CommitWatch extends ForwardingStore {
  private final Runnable onCommit;

  CommitWatch(OrderedStore table, Runnable onCommit) {
    super(table);
    this.onCommit = onCommit;
  }

  @Override
  public List<Put> put(List<Put> puts) {
    List<Put> refused = super.put(puts);
    if (puts.stream().anyMatch(put -> put.item().key().partition().endsWith("#log"))) {
      onCommit.run();
    }
    return refused;
  }
}
