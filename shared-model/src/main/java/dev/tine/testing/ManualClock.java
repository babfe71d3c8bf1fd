package dev.tine.testing;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** A clock that stands still until it is moved, for tests of lateness and retention. */
public final class ManualClock implements InstantSource {
  private Instant now;

  /** Makes one that shows this time. */
  public ManualClock(Instant start) {
    this.now = start;
  }

  /** Moves the clock forward. */
  public synchronized void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("A clock only goes forward, not by " + time + ".");
    }
    now = now.plus(time);
  }

  @Override
  public synchronized Instant instant() {
    return now;
  }
}
