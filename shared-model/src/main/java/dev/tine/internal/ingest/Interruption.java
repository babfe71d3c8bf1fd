package dev.tine.internal.ingest;

import dev.tine.internal.Signal;

/**
 * Ends an attempt that cannot go on. Whatever it has written is undone; receipts judge the next.
 */
final class Interruption extends Signal {
  private static final long serialVersionUID = 1L;

  enum Reason {
    /** Another writer got to the lane or to a receipt first. */
    CONTENDED,
    /** What was read is out of date, through no conflict: start again at once. */
    STALE,
    /** The messages are too many for one txid, or for the time that is left. */
    TOO_MUCH,
    /** The chunk's steps take too long for the time left. */
    TOO_SLOW,
    OUT_OF_TIME
  }

  private final Reason reason;

  Interruption(Reason reason, String message) {
    super(message, null);
    this.reason = reason;
  }

  static Interruption contended(String message) {
    return new Interruption(Reason.CONTENDED, message);
  }

  static Interruption stale(String message) {
    return new Interruption(Reason.STALE, message);
  }

  Reason reason() {
    return reason;
  }
}
