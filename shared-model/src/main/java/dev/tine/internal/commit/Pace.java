package dev.tine.internal.commit;

/** How fast the store takes writes, and so how many a txid can afford. */
final class Pace {
  /** Fewer writes than this take about one round trip, however many they are. */
  private static final int TELLING_WRITES = 200;

  /** Until the pace is known, a part has this many writes at most, since it serves to measure. */
  private static final int PROBE_WRITES = 2_000;

  private static final int LARGEST_SLICE = 500;
  private static final int SMALLEST_SLICE = 32;

  /**
   * A slice should take this long at most, which is well within the half of a lease that is sure to
   * be left.
   */
  private static final long SLICE_MILLIS = 1_500;

  private static final double FASTEST = 0.001;

  /** Until it is measured, a guess that is slow for DynamoDB. */
  private double millisPerWrite = 1;

  private boolean measured;
  private int slice = LARGEST_SLICE;

  /** How many writes to make between two looks at the lease and the deadline. */
  int slice() {
    return slice;
  }

  /**
   * One stalled request must not shrink later txids, so the estimate rises slowly and falls fast.
   */
  void measure(int writes, long millis) {
    double seen = Math.max(FASTEST, (double) millis / writes);
    boolean telling = writes >= Math.min(slice, TELLING_WRITES);
    if (telling) {
      slice = (int) Math.max(SMALLEST_SLICE, Math.min(LARGEST_SLICE, SLICE_MILLIS / seen));
    } else {
      millisPerWrite = Math.min(millisPerWrite, seen);
      return;
    }
    double believed = Math.min(seen, 4 * millisPerWrite + 1);
    millisPerWrite = measured ? Math.min(2 * seen, (millisPerWrite + believed) / 2) : believed;
    measured = true;
  }

  /**
   * Whether to go ahead with a write set. Half the time is normally left over, to undo it if need
   * be. Where smaller txids would write the same cells again and again, most of that is given up.
   */
  boolean fits(WriteSet<?> set, long millisLeft) {
    return switch (set.splitting()) {
      case IMPOSSIBLE -> true;
      case WASTEFUL -> set.writes() <= writesIn(0.85 * (double) millisLeft);
      case CHEAP -> set.writes() <= mostWrites(millisLeft);
    };
  }

  long mostWrites(long millisLeft) {
    return writesIn(0.5 * (double) millisLeft);
  }

  /** The size to aim at for a part of a write set that does not fit. */
  long writesOfPart(long millisLeft) {
    long writes = writesIn(0.4 * (double) millisLeft);
    return measured ? writes : Math.min(writes, PROBE_WRITES);
  }

  private long writesIn(double millis) {
    return (long) (millis / millisPerWrite);
  }
}
