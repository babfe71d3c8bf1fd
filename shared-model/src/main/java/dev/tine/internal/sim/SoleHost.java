package dev.tine.internal.sim;

import dev.tine.internal.Host;
import java.time.InstantSource;
import java.util.SplittableRandom;

/** The host of a process that has its store to itself. */
public final class SoleHost implements Host {
  private final InstantSource clock;
  private final SplittableRandom ids = new SplittableRandom(0);

  public SoleHost(InstantSource clock) {
    this.clock = clock;
  }

  @Override
  public long now() {
    return clock.millis();
  }

  @Override
  public void sleep(long millis) {
    // The only writer has nobody to wait for.
  }

  @Override
  public long random() {
    return ids.nextLong();
  }
}
