package dev.tine.internal.state;

import dev.tine.internal.Refusal;
import dev.tine.internal.keys.KeyShape;
import java.time.Instant;

/** The two ways in which a window stops taking records: by the clock, and by a close. */
public final class Lateness {
  private Lateness() {}

  /**
   * [closed-stays-closed] Throws if the window of a key may not change any more.
   *
   * @return the epoch millisecond from which the clock closes it
   */
  public static long requireOpen(
      StateSpec<?, ?, ?> state, String key, long closedBefore, long now) {
    if (state.rules().endsBy(key, closedBefore)) {
      throw new Refusal(
          "The record is late: window %s of state '%s' is final, since all that end by %s have been closed."
              .formatted(
                  state.keys().windowOf(key).name(),
                  state.name(),
                  Instant.ofEpochMilli(closedBefore)));
    }
    long closes = state.keys().closes(key);
    if (now >= closes) {
      throw new Refusal(
          "The record is late: window %s of state '%s' closed at %s."
              .formatted(KeyShape.windowName(key), state.name(), Instant.ofEpochMilli(closes)));
    }
    return closes;
  }
}
