package dev.tine.bench.internal;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Writers that each send a batch as soon as their last has committed, until they are stopped. */
final class Load {
  private final List<List<String>> pool;
  private final AtomicLong taken = new AtomicLong();
  private final AtomicLong committed = new AtomicLong();
  private final CompletableFuture<Void> writers;
  private volatile boolean stopped;

  /** Starts the writers. They take the batches of the pool in turn, again and again. */
  Load(Job job, int count, List<List<String>> pool) {
    this.pool = pool;
    this.writers = Threads.start(count, i -> write(new Writer(job, i + 1)));
  }

  /** How much a counter grows in a second, after a time to warm up. */
  static double rate(LongSupplier counter, Duration warmUp, Duration time) {
    Threads.pause(warmUp);
    long before = counter.getAsLong();
    long start = System.nanoTime();
    Threads.pause(time);
    return 1e3 * (double) (counter.getAsLong() - before) / Figures.millisSince(start);
  }

  private void write(Writer writer) {
    while (!stopped) {
      List<String> batch = pool.get((int) (taken.getAndIncrement() % pool.size()));
      writer.send(batch);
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
