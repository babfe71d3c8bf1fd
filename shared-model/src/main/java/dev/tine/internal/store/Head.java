package dev.tine.internal.store;

import java.util.List;
import java.util.stream.IntStream;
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
 * @param orders the version of the {@link Orders} that every later txid of the lane obeys
 */
public record Head(
    ItemKey key,
    long epoch,
    long committed,
    String attempt,
    long leaseUntil,
    String holder,
    @Nullable OpenIntent open,
    Totals totals,
    Notes notes,
    long orders)
    implements Item {

  /** Stands for the head of a lane that has never been written. */
  public static Head absent(ItemKey key) {
    return new Head(key, Store.Put.ABSENT, 0, "", 0, "", null, Totals.NONE, Notes.NONE, 0);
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
   * @param reservedSince if it is only a reservation, the epoch millisecond at which its writer
   *     began to try for this txid; otherwise 0
   */
  public record OpenIntent(
      String attempt, long epoch, int parts, Bytes inline, boolean sealed, long reservedSince) {
    /** Whether it only names the receipts that its writer wants. Nothing is written under it. */
    public boolean isReservation() {
      return reservedSince != 0;
    }

    public OpenIntent seal() {
      return new OpenIntent(attempt, epoch, parts, inline, true, 0);
    }
  }

  /** Counts of records applied, of dead letters made, and of dead letters replayed or discarded. */
  public record Totals(long records, long deadLetters, long resolved) {
    public static final Totals NONE = new Totals(0, 0, 0);

    public Totals plus(Totals other) {
      return new Totals(
          records + other.records, deadLetters + other.deadLetters, resolved + other.resolved);
    }
  }

  /**
   * What writers leave in a head for each other. No count depends on it, so it may be lost.
   *
   * @param ticket the highest ticket of the lane's {@link LaneQueue} that has been served
   * @param healthy digests of the builds and streams that have committed a healthy batch in this
   *     lane, newest first
   */
  public record Notes(long ticket, List<Integer> healthy) {
    public static final Notes NONE = new Notes(0, List.of());

    public Notes serving(long next) {
      return next > ticket ? new Notes(next, healthy) : this;
    }

    /** These notes with one more digest, and with no more than {@code kept} of them. */
    public Notes withHealthy(int digest, int kept) {
      if (!healthy.isEmpty() && healthy.get(0) == digest) {
        return this;
      }
      IntStream all =
          IntStream.concat(IntStream.of(digest), healthy.stream().mapToInt(Integer::intValue));
      return new Notes(ticket, all.distinct().limit(kept).boxed().toList());
    }
  }
}
