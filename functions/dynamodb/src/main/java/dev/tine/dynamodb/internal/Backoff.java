package dev.tine.dynamodb.internal;

import dev.tine.internal.store.Patience;
import dev.tine.internal.store.StoreException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The waits of one request that DynamoDB keeps turning away for lack of capacity. */
final class Backoff {
  private static final long FIRST_MILLIS = 20;
  private static final long LONGEST_MILLIS = 1_000;

  private final Patience patience;
  private long ceiling = FIRST_MILLIS;

  Backoff(Patience patience) {
    this.patience = patience;
  }

  /** Returns the waits of a request that goes on trying for {@code time} from now. */
  static Backoff lasting(Duration time) {
    long giveUpAt = System.nanoTime() + time.toNanos();
    return new Backoff(() -> System.nanoTime() - giveUpAt < 0);
  }

  /** Waits a random time, longer on each call, or throws once patience has run out. */
  void await(@Nullable Throwable cause) {
    if (!patience.mayWait()) {
      throw new StoreException(
          "DynamoDB keeps throttling requests. Raise the tables' throughput, or slow the source.",
          cause);
    }
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException("Interrupted while waiting for DynamoDB.", e);
    }
    ceiling = Math.min(2 * ceiling, LONGEST_MILLIS);
  }
}
