package dev.tine.internal.outbox;

import dev.tine.internal.records.OutboxEntry;
import java.util.List;

/** Where the entries of the outbox go. */
public interface OutboxQueue {
  /**
   * Returns once the queue has taken all of them, and throws {@link StoreException} if it has not.
   */
  void send(List<OutboxEntry> entries);
}
