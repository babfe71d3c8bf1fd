package dev.tine.internal.ingest;

import dev.tine.internal.read.Lanes;
import dev.tine.internal.state.Layout;
import org.jspecify.annotations.Nullable;

/**
 * What a process remembers from one invocation to the next. All of it may be stale, and none of it
 * is trusted: it only saves reads and picks sizes.
 */
final class Warm {
  /** The heads as they were last read, which is before any receipt that is read from now on. */
  Lanes lanes;

  /** The cells of the lane that was used last. */
  @Nullable LaneCells cells;

  /** A guess that is slow for DynamoDB, until there is a measurement. */
  private double millisPerWrite = 1;

  Warm(Layout layout) {
    lanes = Lanes.none(layout);
  }

  void measured(int writes, long millis) {
    // Few writes take one round trip however many they are, which says nothing of the rate.
    if (writes >= 200) {
      millisPerWrite = (millisPerWrite + (double) millis / writes) / 2;
    }
  }

  long millisFor(int writes) {
    return (long) (writes * millisPerWrite);
  }
}
