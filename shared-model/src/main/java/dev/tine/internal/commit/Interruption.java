package dev.tine.internal.commit;

import dev.tine.internal.Signal;

/** Ends an attempt that cannot go on. Whatever it has written is undone. */
final class Interruption extends Signal {
  private static final long serialVersionUID = 1L;

  enum Reason {
    /** Another writer has written the lane's head. */
    LOST_LANE,
    /** Another writer has written a receipt or a cell. */
    LOST_WRITE,
    /** What was read is out of date, but no race was lost. The next attempt starts at once. */
    STALE,
    OUT_OF_TIME
  }

  private final Reason reason;

  Interruption(Reason reason, String message) {
    super(message, null);
    this.reason = reason;
  }

  static Interruption stale(String message) {
    return new Interruption(Reason.STALE, message);
  }

  Reason reason() {
    return reason;
  }
}
