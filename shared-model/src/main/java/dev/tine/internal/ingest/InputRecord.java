package dev.tine.internal.ingest;

import dev.tine.internal.flow.Input;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.store.Bytes;
import org.jspecify.annotations.Nullable;

/** One record of a message. */
final class InputRecord extends Input {
  private final int message;
  private final boolean opened;
  private final StreamSpec.Facts facts;
  private final @Nullable Throwable failure;

  InputRecord(
      int message,
      Input input,
      boolean opened,
      StreamSpec.Facts facts,
      @Nullable Throwable failure) {
    super(input);
    this.message = message;
    this.opened = opened;
    this.facts = facts;
    this.failure = failure;
  }

  /** A record that cannot be applied. */
  static InputRecord failed(int message, Bytes data, boolean opened, Throwable failure) {
    return new InputRecord(message, new Input(data), opened, StreamSpec.Facts.NONE, failure);
  }

  /** The message's index in its piece. */
  int message() {
    return message;
  }

  /** Whether envelopes have come off the data. If not, it is the message as it was sent. */
  boolean opened() {
    return opened;
  }

  /** What its stream's settings make of it. */
  StreamSpec.Facts facts() {
    return facts;
  }

  /** Why it cannot be applied, if that is known already. */
  @Nullable Throwable failure() {
    return failure;
  }
}
