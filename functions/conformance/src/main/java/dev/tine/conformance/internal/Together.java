package dev.tine.conformance.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Makes calls race. */
final class Together {
  private Together() {}

  /** Runs the action for each index on a thread of its own, all released at once. */
  static void run(int count, IntConsumer action) {
    Phaser start = new Phaser(count);
    IntStream.range(0, count)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () -> {
                      start.arriveAndAwaitAdvance();
                      action.accept(i);
                    },
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
