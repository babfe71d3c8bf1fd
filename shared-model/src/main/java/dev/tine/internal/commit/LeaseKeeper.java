package dev.tine.internal.commit;

import dev.tine.internal.store.Patience;

/** Renews the lease of the lane in hand while the store is throttled, until the time is up. */
final class LeaseKeeper implements Patience {
  private final Clock clock;
  private volatile Runnable renewal = () -> {};
  private volatile boolean throttled;

  LeaseKeeper(Clock clock) {
    this.clock = clock;
  }

  /** Sets what renews the lease, and returns what did so until now. */
  Runnable keep(Runnable next) {
    Runnable before = renewal;
    renewal = next;
    return before;
  }

  /** Whether any request of this invocation has been throttled. */
  boolean wasThrottled() {
    return throttled;
  }

  @Override
  public boolean mayWait() {
    throttled = true;
    if (clock.millisLeft() <= 0) {
      return false;
    }
    renewal.run();
    return true;
  }
}
