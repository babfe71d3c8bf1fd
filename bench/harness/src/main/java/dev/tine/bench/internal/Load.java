package dev.tine.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;

/** Writers that each send a batch as soon as their last has committed, until they are stopped. */
final class Load {
  private final List<List<String>> pool;
  private final List<List<byte[]>> bytes;
  private final AtomicLong taken = new AtomicLong();
  private final AtomicLong committed = new AtomicLong();
  private final LongAccumulator longest = new LongAccumulator(Math::max, 0);
  private final CompletableFuture<Void> writers;
  private volatile boolean stopped;

  /** Starts the writers. They take the batches of the pool in turn, again and again. */
  Load(Job job, int count, List<List<String>> pool) {
    this(job, count, pool, Duration.ZERO);
  }

  /** Starts writers that each send at most one batch in a period, evenly spread over it. */
  Load(Job job, int count, List<List<String>> pool, Duration period) {
    this.pool = pool;
    this.bytes =
        pool.stream()
            .map(batch -> batch.stream().map(text -> text.getBytes(UTF_8)).toList())
            .toList();
    this.writers =
        Threads.start(
            count,
            i -> {
              Threads.pause(period.multipliedBy(i).dividedBy(count));
              write(new Writer(job, i + 1), period);
            });
  }

  private void write(Writer writer, Duration period) {
    while (!stopped) {
      long start = System.nanoTime();
      List<byte[]> batch = bytes.get((int) (taken.getAndIncrement() % bytes.size()));
      writer.ingest(writer.aggregated(batch));
      longest.accumulate(System.nanoTime() - start);
      committed.addAndGet(batch.size());
      Threads.pause(period.minusNanos(System.nanoTime() - start));
    }
  }

  /** The longest time of a batch that has ended since the last call of this. */
  double takeLongestMillis() {
    return (double) longest.getThenReset() / 1e6;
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
