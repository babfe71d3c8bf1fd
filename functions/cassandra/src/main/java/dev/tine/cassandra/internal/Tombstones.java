package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import dev.tine.internal.store.Lifetime;
import java.time.Duration;
import java.time.Instant;

/**
 * Keeps tombstones out of the way of reads. A read's limit counts only live rows, so Cassandra
 * walks over any number of dead ones, and aborts at its {@code tombstone_failure_threshold}. But it
 * does not count a column that was written more than {@code gc_grace_seconds} ago. So no row is
 * ever deleted, and none expires before it is that old.
 */
final class Tombstones {
  static final String ADVICE =
      "It met too many tombstones. Tine leaves none that count, unless the table's"
          + " gc_grace_seconds was raised or only_purge_repaired_tombstones is set. Those of Tine"
          + " 0.2.0 or of another client stop counting after gc_grace_seconds. Until then, raise"
          + " tombstone_failure_threshold on the nodes.";

  /** The native protocol's code for a replica that gave up for this reason. */
  private static final int TOO_MANY = 1;

  /** Cassandra may count seconds in 32 bits, and refuses a TTL that ends after they run out. */
  private static final long LATEST = Integer.MAX_VALUE - Duration.ofDays(1).toSeconds();

  private Tombstones() {}

  /** Returns the shortest TTL of at least {@code seconds} that leaves no tombstone to count. */
  static int ttl(int seconds, int gcGraceSeconds, Instant now) {
    long ttl = Math.max(seconds, gcGraceSeconds + 1L);
    return seconds == Lifetime.FOREVER || now.getEpochSecond() + ttl > LATEST
        ? Lifetime.FOREVER
        : Math.toIntExact(ttl);
  }

  static boolean caused(RuntimeException failure) {
    return failure instanceof ReadFailureException read
        && read.getReasonMap().containsValue(TOO_MANY);
  }
}
