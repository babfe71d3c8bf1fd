package dev.tine.internal.store;

/**
 * A note that a shard or a queue is held: its batch fails, and the source keeps delivering it. No
 * count depends on it.
 *
 * @param since the epoch millisecond of the first failure
 * @param timed whether the present cause is the default failure limit, whose hold ends by itself
 * @param releaseAt the epoch millisecond at which such a hold ends; 0 if there has been none
 * @param build the build that set {@code releaseAt}
 * @param expires epoch seconds
 */
public record Hold(
    ItemKey key,
    long version,
    String stream,
    String cause,
    long since,
    boolean timed,
    long releaseAt,
    String build,
    long expires)
    implements Item {
  /** Whether the hold has run its time, so that failing records now become dead letters. */
  public boolean isOver(long now) {
    return timed && releaseAt <= now;
  }
}
