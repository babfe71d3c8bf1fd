package dev.tine.internal.commit;

import dev.tine.internal.Host;
import java.util.HexFormat;

/** An invocation's time, and its chance. Only progress depends on either. */
final class Clock {
  /** Kept back from the deadline, to free the lane and to reply. */
  private static final long MARGIN_MILLIS = 3_000;

  static final long LONGEST_WAIT_MILLIS = 250;

  private final Host host;
  private final long stopAt;

  Clock(Host host, long deadline) {
    this.host = host;
    this.stopAt = deadline - Math.min(MARGIN_MILLIS, Math.max(0, deadline - host.now()) / 5);
  }

  long now() {
    return host.now();
  }

  long millisLeft() {
    return stopAt - host.now();
  }

  void requireTime(String doing) {
    if (millisLeft() <= 0) {
      throw new Interruption(Interruption.Reason.OUT_OF_TIME, "Ran out of time " + doing + ".");
    }
  }

  /** Sleeps for at least a millisecond, but not past the time that is left. */
  void sleep(long millis) {
    host.sleep(Math.max(0, Math.min(millisLeft(), Math.max(1, millis))));
  }

  /** Sleeps for a random time, which grows with the number of waits before this one. */
  void backOff(int waits) {
    sleep(1 + randomUnder(Math.min(LONGEST_WAIT_MILLIS, 8L << Math.min(waits, 8))));
  }

  int randomUnder(long bound) {
    return (int) Math.floorMod(host.random(), bound);
  }

  /** A new random id, for an attempt or a recovery. */
  String newId() {
    return HexFormat.of().toHexDigits(host.random());
  }
}
