package dev.tine.internal.store;

import java.time.Duration;
import java.time.Instant;

/** How long an item must be kept by a store that deletes it on the second. */
public final class Lifetime {
  /** What Cassandra and Memcached both take for an item that stays. */
  public static final int FOREVER = 0;

  /** An item outlives its expiry by this much, because the clocks involved may disagree. */
  private static final long MARGIN = Duration.ofDays(1).toSeconds();

  /** Both stores may count seconds in 32 bits, which run out in January 2038. */
  private static final long LATEST = Integer.MAX_VALUE - 2 * MARGIN;

  private Lifetime() {}

  /** Returns the seconds from now for which to keep an item, or {@link #FOREVER}. */
  public static int seconds(Item item, Instant now) {
    long expires = item.expires();
    long until = Math.max(expires, now.getEpochSecond());
    return expires == Item.NEVER || until > LATEST
        ? FOREVER
        : Math.toIntExact(until + MARGIN - now.getEpochSecond());
  }
}
