package dev.tine.internal.state;

import dev.tine.internal.Refusal;
import dev.tine.internal.keys.KeyShape;
import java.time.Instant;

/** The two ways in which a window stops taking records: by its allowed lateness, and by a close. */
public final class Lateness {
  /** The time of a close that has never happened. */
  public static final long NO_CLOSE = Long.MIN_VALUE;

  private Lateness() {}

  /**
   * Throws if the window of a key may not take a record.
   *
   * @param arrived the epoch millisecond at which the record reached its source
   * @return the epoch millisecond from which a record that arrives is late
   */
  public static long requireOpen(
      StateSpec<?, ?, ?> state, String key, long closedBefore, long arrived) {
    if (state.rules().isFinal(key, closedBefore)) {
      throw new Refusal(
          "The record is late: window %s of state '%s' is final, since all that end by %s have been closed."
              .formatted(
                  state.keys().windowOf(key).name(),
                  state.name(),
                  Instant.ofEpochMilli(closedBefore)));
    }
    long closes = state.keys().closes(key);
    if (arrived >= closes) {
      throw new Refusal(
          "The record is late: window %s of state '%s' closed at %s."
              .formatted(KeyShape.windowName(key), state.name(), Instant.ofEpochMilli(closes)));
    }
    return closes;
  }
}
