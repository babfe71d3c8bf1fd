package dev.tine.internal.ingest;

import dev.tine.internal.Limits;
import dev.tine.internal.Refusal;
import dev.tine.internal.codec.Intake;
import dev.tine.internal.codec.Metadata;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The messages of a batch that one txid is to hold, opened into their records.
 *
 * @param condemned whether it is one message on which no code may run
 */
record Piece(
    StreamSpec<?> stream, List<Message> messages, List<InputRecord> records, boolean condemned) {
  private static final int MOST_RECORDS = 100_000;
  private static final int MOST_BYTES = 2 * Limits.UNZIPPED_BYTES;

  /**
   * Opens the first messages: at least one, and no more than memory should hold.
   *
   * @param condemned why the one message must become a dead letter with no code run on it, if so
   */
  static Piece open(
      StreamSpec<?> stream, List<Message> messages, Optional<String> condemned, long now) {
    if (condemned.isPresent()) {
      Message message = messages.get(0);
      boolean opened = message.form() == Message.Form.OPENED;
      return new Piece(
          stream,
          List.of(message),
          List.of(
              InputRecord.failed(
                  0, message.withMetadata(message.data()), opened, new Refusal(condemned.get()))),
          true);
    }
    Intake intake = stream.intake();
    boolean takesWhole = intake.takesWhole();
    List<InputRecord> records = new ArrayList<>(Math.min(messages.size(), MOST_RECORDS));
    long bytes = 0;
    int taken = 0;
    for (;
        taken < messages.size() && records.size() < MOST_RECORDS && bytes < MOST_BYTES;
        taken++) {
      Message message = messages.get(taken);
      boolean opened = message.form() == Message.Form.OPENED;
      if (message.form() == Message.Form.EMPTY) {
        continue;
      }
      if (takesWhole
          && message.metadata() == null
          && !Metadata.isAttached(message.data().array())) {
        records.add(identify(stream, taken, message.data(), opened, now));
        bytes += message.data().size();
      } else {
        List<Intake.Content> contents =
            intake.open(
                message.data().array(),
                message.metadata(),
                message.arrived(),
                opened,
                Faults::blameable);
        for (int i = 0; i < contents.size(); i++) {
          Intake.Content content = contents.get(i);
          Bytes data = new Bytes(content.data());
          records.add(
              content.failure() == null
                  ? identify(stream, taken, data, content.unwrapped(), now)
                  : InputRecord.failed(taken, data, content.unwrapped(), content.failure()));
          bytes += data.size();
        }
      }
    }
    return new Piece(stream, messages.subList(0, taken), records, false);
  }

  /** Opens more records for one of its messages. No code runs on them if it is condemned. */
  List<InputRecord> alsoOpen(int index, Message more, long now) {
    Optional<String> cause =
        condemned
            ? Optional.ofNullable(records.get(0).failure()).map(Throwable::getMessage)
            : Optional.empty();
    return open(stream, List.of(more), cause, now).records.stream()
        .map(one -> new InputRecord(index, one, one.opened(), one.facts(), one.failure()))
        .toList();
  }

  private static InputRecord identify(
      StreamSpec<?> stream, int message, Bytes record, boolean opened, long now) {
    try {
      if (record.size() > Limits.RECORD_BYTES) {
        throw new IllegalArgumentException(
            "The record has %s bytes, and the limit is %s."
                .formatted(record.size(), Limits.RECORD_BYTES));
      }
      StreamSpec.Examined examined = stream.examine(record, now);
      return new InputRecord(message, examined.input(), opened, examined.facts(), null);
    } catch (Throwable e) {
      return InputRecord.failed(message, record, opened, Faults.blameable(e));
    }
  }
}
