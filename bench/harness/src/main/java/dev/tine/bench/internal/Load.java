package dev.tine.bench.internal;

import dev.tine.internal.store.Bytes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Writers that each send a batch as soon as their last has committed, until they are stopped. */
final class Load {
  private final List<List<String>> pool;
  private final List<List<Bytes>> bytes;
  private final AtomicLong taken = new AtomicLong();
  private final AtomicLong committed = new AtomicLong();
  private final CompletableFuture<Void> writers;
  private volatile boolean stopped;

  /** Starts the writers. They take the batches of the pool in turn, again and again. */
  Load(Job job, int count, List<List<String>> pool) {
    this.pool = pool;
    this.bytes = pool.stream().map(batch -> batch.stream().map(Bytes::of).toList()).toList();
    this.writers = Threads.start(count, i -> write(new Writer(job, i + 1)));
  }

  private void write(Writer writer) {
    while (!stopped) {
      List<Bytes> batch = bytes.get((int) (taken.getAndIncrement() % bytes.size()));
      writer.ingest(writer.numbered(batch));
      committed.addAndGet(batch.size());
    }
  }

  /** The records committed so far. */
  long records() {
    return committed.get();
  }

  /** Stops the writers, and adds what they sent to the totals. */
  Totals stop(Totals totals) {
    stopped = true;
    writers.join();
    return totals.addCycle(pool, taken.get());
  }
}
