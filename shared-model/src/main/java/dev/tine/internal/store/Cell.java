package dev.tine.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * One lane's share of one key's value.
 *
 * @param epoch the epoch of the lane's head under which it was written
 * @param value what it holds once {@code txid} has committed; null for nothing
 * @param prev what it holds until then, which {@code prevTxid} committed; null for nothing
 * @param expires epoch seconds, or {@link Item#NEVER}
 */
public record Cell(
    ItemKey key,
    long epoch,
    long txid,
    @Nullable Value value,
    long prevTxid,
    @Nullable Value prev,
    long expires)
    implements Item {

  /**
   * Stands for a cell that is not stored. A put that replaces it succeeds only if there still is
   * none.
   */
  public static Cell absent(ItemKey key) {
    return new Cell(key, Store.Put.ABSENT, 0, null, 0, null, NEVER);
  }

  @Override
  public long version() {
    return epoch;
  }

  /** The value that a batch with this txid builds on: a replay starts again from prev. */
  public @Nullable Value before(long batchTxid) {
    return txid == batchTxid ? prev : value;
  }

  /** The opaque rule: this cell after a batch has made it {@code next}. */
  public Cell opaque(long batchTxid, long batchEpoch, @Nullable Value next, long nextExpires) {
    long beforeTxid = txid == batchTxid ? prevTxid : txid;
    return new Cell(key, batchEpoch, batchTxid, next, beforeTxid, before(batchTxid), nextExpires);
  }

  /** The size of value and prev together. */
  public int valueBytes() {
    return (value == null ? 0 : value.bytes().size()) + (prev == null ? 0 : prev.bytes().size());
  }
}
