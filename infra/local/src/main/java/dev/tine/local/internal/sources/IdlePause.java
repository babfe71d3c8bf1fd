package dev.tine.local.internal.sources;

import java.time.Duration;

/** The pause after an empty read. It grows to a second, which is how often Lambda reads a shard. */
final class IdlePause {
  private static final Duration STEP = Duration.ofMillis(200);
  private static final int MOST_STEPS = 5;

  private int steps;

  Duration next() {
    steps = Math.min(steps + 1, MOST_STEPS);
    return STEP.multipliedBy(steps);
  }

  void reset() {
    steps = 0;
  }
}
