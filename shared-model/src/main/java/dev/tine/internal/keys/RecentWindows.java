package dev.tine.internal.keys;

import dev.tine.Window;
import java.time.Instant;
import java.util.List;

/** Finds the windows of times that mostly lie close together. It is for one thread. */
public final class RecentWindows {
  private final WindowScheme scheme;
  private List<Window> windows = List.of();

  /** Every time from this one, and before the next, is in those windows and in no other. */
  private Instant from = Instant.MAX;

  private Instant until = Instant.MIN;

  public RecentWindows(WindowScheme scheme) {
    this.scheme = scheme;
  }

  public List<Window> containing(Instant time) {
    if (WindowScheme.requireTime(time).isBefore(from) || !time.isBefore(until)) {
      windows = scheme.containing(time);
      // Sliding windows start and end on whole seconds, and no others overlap.
      boolean slides = scheme.cuts() instanceof Cuts.Fixed fixed && fixed.slide() < fixed.size();
      from = slides ? Instant.ofEpochSecond(time.getEpochSecond()) : windows.get(0).start();
      until = slides ? from.plusSeconds(1) : windows.get(0).end();
    }
    return windows;
  }
}
