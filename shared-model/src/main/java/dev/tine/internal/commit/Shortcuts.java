package dev.tine.internal.commit;

import dev.tine.internal.state.CellAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a process remembers only to save requests. Any of it may be out of date. */
final class Shortcuts {
  /** The cells of the lane that was used last. */
  @Nullable LaneCells cells;

  /** Where the cells of the last txid lie, if they were few and small. */
  List<CellAddress> lastWritten = List.of();

  /** Whether writers were waiting in line for every lane when this process last looked. */
  boolean crowded;

  /** By lane, the receipts that its open intent lists. */
  final Map<Integer, Listed> listed = new HashMap<>();

  /** The sorted digests of the receipts of the intent that was published at an epoch. */
  static final class Listed {
    private final long epoch;
    private final long[] digests;

    Listed(long epoch, long[] digests) {
      this.epoch = epoch;
      this.digests = digests;
    }

    long epoch() {
      return epoch;
    }

    boolean has(long digest) {
      return Arrays.binarySearch(digests, digest) >= 0;
    }
  }
}
