package dev.tine.bench.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs work side by side, and waits. */
final class Threads {
  private Threads() {}

  /** Runs {@code work} for each index below {@code count} on a thread of its own. */
  static CompletableFuture<Void> start(int count, IntConsumer work) {
    return CompletableFuture.allOf(
        IntStream.range(0, count)
            .mapToObj(
                i -> CompletableFuture.runAsync(() -> work.accept(i), t -> new Thread(t).start()))
            .toArray(CompletableFuture<?>[]::new));
  }

  /** Runs {@code work} for each index below {@code count}, on so many threads, to the end. */
  static void share(int threads, int count, IntConsumer work) {
    AtomicInteger next = new AtomicInteger();
    start(
            threads,
            thread -> {
              for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                work.accept(i);
              }
            })
        .join();
  }

  /** Sleeps without rounding to milliseconds. */
  static void pause(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
