package dev.tine.local.internal.runtime;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Threads that each repeat a step until they are told to stop. A step is never interrupted. */
public final class Workers implements AutoCloseable {
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);
  private static final Duration GRACE = Duration.ofSeconds(10);

  /** One round of work. */
  @FunctionalInterface
  public interface Step {
    /** Returns how long to rest before the next round, or null if there is none. */
    @Nullable Duration run() throws IOException, InterruptedException;
  }

  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final CountDownLatch stopping = new CountDownLatch(1);

  public void repeat(String name, Step step, Consumer<String> notices) {
    Thread thread = new Thread(() -> loop(name, step, notices), name);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  private void loop(String name, Step step, Consumer<String> notices) {
    try {
      Duration rest = Duration.ZERO;
      while (rest != null && !stopping.await(rest.toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          rest = step.run();
        } catch (IOException | RuntimeException e) {
          rest = AFTER_FAILURE;
          if (!isStopping()) {
            notices.accept(name + ": " + e);
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isStopping() {
    return stopping.getCount() == 0;
  }

  /** Lets no further step begin. */
  public void stop() {
    stopping.countDown();
  }

  /** Stops, and waits for the steps in progress. */
  @Override
  public void close() {
    stop();
    try {
      for (Thread thread : threads) {
        thread.join(GRACE.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
