package dev.tine.internal.sim;

import dev.tine.internal.outbox.OutboxQueue;
import dev.tine.internal.records.OutboxEntry;
import java.util.List;

/** The outbox's queue as one process sees it. Each entry is a request that may go wrong. */
record FaultyQueue(Requests requests, History history) implements OutboxQueue {
  @Override
  public void send(List<OutboxEntry> entries) {
    requests.exchange(
        List.of("send", entries),
        call ->
            entries.forEach(
                entry -> requests.send(call, answered -> history.delivered().add(entry))));
  }
}
