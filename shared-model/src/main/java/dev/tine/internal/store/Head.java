package dev.tine.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * The state of a lane. Every write to it is conditional on its epoch and raises it.
 *
 * @param committed the last committed txid, or 0
 * @param attempt the random id of the attempt that wrote this
 * @param leaseUntil epoch milliseconds until which others keep off the lane; 0 when it is free
 * @param holder a digest of the shard that the holder is working on, or empty
 * @param open the intent of txid {@code committed + 1}, if one is published
 * @param totals what the lane's committed txids have held
 */
public record Head(
    ItemKey key,
    long epoch,
    long committed,
    String attempt,
    long leaseUntil,
    String holder,
    @Nullable OpenIntent open,
    Totals totals)
    implements Item {

  /** Stands for the head of a lane that has never been written. */
  public static Head absent(ItemKey key) {
    return new Head(key, Store.Put.ABSENT, 0, "", 0, "", null, Totals.NONE);
  }

  @Override
  public long version() {
    return epoch;
  }

  /**
   * The pointer to an intent.
   *
   * @param epoch the epoch at which it was published, which its writes carry
   * @param parts the number of items that hold it, or 0 if {@code inline} does
   * @param sealed whether its txid must be finished, not undone
   */
  public record OpenIntent(String attempt, long epoch, int parts, Bytes inline, boolean sealed) {}

  /** Counts of records applied, of dead letters made, and of dead letters replayed or discarded. */
  public record Totals(long records, long deadLetters, long resolved) {
    public static final Totals NONE = new Totals(0, 0, 0);

    public Totals plus(Totals other) {
      return new Totals(
          records + other.records, deadLetters + other.deadLetters, resolved + other.resolved);
    }
  }
}
