package dev.tine.internal.ingest;

import dev.tine.internal.flow.Input;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.store.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One record of a message.
 *
 * @param message the message's index in its piece
 * @param opened whether envelopes have come off the data; if not, it is the message as it was sent
 * @param facts what its stream's settings make of it
 * @param failure why it cannot be applied, if that is known already
 */
record InputRecord(
    int message,
    Bytes data,
    boolean opened,
    Input input,
    StreamSpec.Facts facts,
    @Nullable Throwable failure) {
  /** A record that cannot be applied. */
  static InputRecord failed(int message, Bytes data, boolean opened, Throwable failure) {
    return new InputRecord(message, data, opened, new Input(data), StreamSpec.Facts.NONE, failure);
  }
}
