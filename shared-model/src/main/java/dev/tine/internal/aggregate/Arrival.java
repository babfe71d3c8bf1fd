package dev.tine.internal.aggregate;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.Comparator;

/**
 * When a record came, in an order that its history keeps.
 *
 * @param millis the epoch millisecond at which it reached its source
 * @param txid the last one that its batch had seen, which orders the batches of one millisecond
 * @param place its place in that batch
 */
public record Arrival(long millis, long txid, long place) implements Comparable<Arrival> {
  /** That of whatever formats 1 and 2 have stored. It comes before every other. */
  public static final Arrival UNKNOWN = new Arrival(Long.MIN_VALUE, 0, 0);

  private static final Comparator<Arrival> ORDER =
      Comparator.comparingLong(Arrival::millis)
          .thenComparingLong(Arrival::txid)
          .thenComparingLong(Arrival::place);

  public static Arrival read(ByteReader in) {
    return new Arrival(in.number(), in.number(), in.number());
  }

  public ByteWriter write(ByteWriter out) {
    return out.number(millis).number(txid).number(place);
  }

  @Override
  public int compareTo(Arrival other) {
    return ORDER.compare(this, other);
  }
}
