package dev.tine.memcached.internal;

/**
 * The traces that {@code flush_all} has left on a server. Since Memcached 1.6.25 a flush skips an
 * item that is locked at that instant, so a mark can outlive the items that it stands for.
 *
 * <p>Neither trace is enough alone: {@code stats reset} zeroes the count, and two flushes in one
 * second have the same time.
 *
 * @param count the counter {@code cmd_flush}
 * @param time the setting {@code oldest}, which a flush sets to when it takes effect
 */
record Flushes(long count, long time) {
  static Flushes of(Stats stats) {
    // A server that was started with -F counts the flushes that it refuses.
    boolean refuses = "no".equals(stats.settings().get("flush_enabled"));
    return new Flushes(
        refuses ? 0 : Long.parseLong(stats.counters().getOrDefault("cmd_flush", "0")),
        Long.parseLong(stats.settings().getOrDefault("oldest", "0")));
  }

  boolean anySince(Flushes earlier) {
    return count > earlier.count || time != earlier.time;
  }
}
