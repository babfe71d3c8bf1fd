package dev.tine.bench.internal;

import dev.tine.definition.internal.Polling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A seeded stream of bids, 10,000 to a second of their time, with a midnight half way. For each 46
 * bids, three auctions open and one person joins. Half the bids are on one hot auction and three
 * quarters by one hot bidder, and both change as new ones come. The others go to the latest 100
 * auctions and come from the latest 1,000 people.
 */
public final class Bids {
  private static final int COUNT = 2_000_000;

  private static final long MIDNIGHT = Instant.parse("2026-03-02T00:00:00Z").toEpochMilli() * 1_000;
  private static final long MICROS_APART = 100;
  private static final int BATCH = Polling.KINESIS.batchSize();

  private final List<List<byte[]>> batches = new ArrayList<>();

  public static Bids of(Part part) {
    return new Bids(part.size(COUNT, 2 * BATCH));
  }

  private Bids(int count) {
    Random random = new Random(1);
    for (long i = 0; i < count; i++) {
      if (i % BATCH == 0) {
        batches.add(new ArrayList<>(BATCH));
      }
      long auction = 100 + i * 3 / 46;
      long person = 1_000 + i / 46;
      Bid bid =
          new Bid(
              random.nextInt(2) > 0 ? auction - auction % 100 : auction - random.nextInt(100),
              random.nextInt(4) > 0 ? person - person % 100 : person - random.nextInt(1_000),
              Math.round(100 * StrictMath.pow(10, 6 * random.nextDouble())),
              MIDNIGHT + (i - count / 2) * MICROS_APART);
      batches.get(batches.size() - 1).add(bid.encode());
    }
  }

  /** As bytes, in order of time. */
  public List<List<byte[]>> batches() {
    return batches;
  }

  public int count() {
    return batches.stream().mapToInt(List::size).sum();
  }

  Stream<Bid> stream() {
    return batches.stream().flatMap(List::stream).map(Bid::decode);
  }
}
