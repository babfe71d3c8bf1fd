package dev.tine.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs blocking requests side by side, up to a bound. None outlives its call: Lambda freezes
 * threads between invocations, and a write left behind would wake during a later one.
 */
public final class FanOut {
  private final int bound;
  private final Executor threads = Executors.newCachedThreadPool(FanOut::daemon);

  public FanOut(int bound) {
    this.bound = bound;
  }

  /**
   * Runs {@code request} for each index below {@code count}. After a failure it starts no more,
   * awaits those under way even if interrupted, and throws the first failure.
   */
  public void run(int count, IntConsumer request) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable worker =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
              request.accept(i);
            }
          } catch (RuntimeException | Error e) {
            next.set(count);
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    try {
      for (int i = 1; i < Math.min(bound, count); i++) {
        helpers.add(CompletableFuture.runAsync(worker, threads));
      }
      worker.run();
    } finally {
      next.set(count);
      helpers.forEach(CompletableFuture::join);
    }
    Throwable first = failure.get();
    if (first instanceof Error error) {
      throw error;
    }
    if (first instanceof RuntimeException exception) {
      throw exception;
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "tine-store");
    thread.setDaemon(true);
    return thread;
  }
}
