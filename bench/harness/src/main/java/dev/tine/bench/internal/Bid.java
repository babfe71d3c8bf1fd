package dev.tine.bench.internal;

import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * A bid of Nexmark, without the text that no measured query computes with.
 *
 * @param time microseconds since 1970. No two bids have the same.
 */
public record Bid(long auction, long bidder, long price, long time) {
  /** The higher bid is the greater, and of two equal ones the earlier. */
  static final Comparator<Bid> BY_PRICE =
      Comparator.comparingLong(Bid::price).thenComparingLong(bid -> -bid.time());

  private static final int BYTES = 4 * Long.BYTES;

  /** Every contender calls this. */
  public static Bid decode(byte[] record) {
    ByteBuffer in = ByteBuffer.wrap(record);
    return new Bid(in.getLong(), in.getLong(), in.getLong(), in.getLong());
  }

  /** Nexmark's three classes of price, from 0. */
  public static int rank(long price) {
    return price < 10_000 ? 0 : price < 1_000_000 ? 1 : 2;
  }

  byte[] encode() {
    return ByteBuffer.allocate(BYTES)
        .putLong(auction)
        .putLong(bidder)
        .putLong(price)
        .putLong(time)
        .array();
  }

  public long[] row() {
    return new long[] {auction, bidder, price, time};
  }
}
