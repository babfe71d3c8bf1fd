package dev.tine.internal.ingest;

import dev.tine.internal.Limits;
import dev.tine.internal.codec.Intake;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.List;

/** The messages of a batch that one txid is to hold, opened into their records. */
record Piece(StreamSpec<?> stream, List<Message> messages, List<InputRecord> records) {
  private static final int MOST_RECORDS = 100_000;
  private static final int MOST_BYTES = 2 * Limits.UNZIPPED_BYTES;

  /**
   * Opens the first messages: at least one, and no more than memory should hold. It also stops once
   * they have {@code mostReceipts}, so that no receipts are read that there is no time to write.
   */
  static Piece open(
      StreamSpec<?> stream,
      Addresses addresses,
      List<Message> messages,
      long mostReceipts,
      long now) {
    List<InputRecord> records = new ArrayList<>();
    long bytes = 0;
    long receipts = 0;
    int taken = 0;
    while (taken < messages.size()
        && records.size() < MOST_RECORDS
        && bytes < MOST_BYTES
        && (taken == 0 || receipts < mostReceipts)) {
      Message message = messages.get(taken);
      List<Intake.Content> inner = contentsOf(stream, message);
      for (Intake.Content content : inner) {
        records.add(identify(stream, addresses, taken, content, now));
        bytes += content.data().length;
      }
      receipts +=
          (message.identity().mayBeShared() ? 1 : 0) + (stream.hasEventIds() ? inner.size() : 0);
      taken++;
    }
    return new Piece(stream, messages.subList(0, taken), records);
  }

  /** A digest of the shard that the messages are from, or "" if they are not. */
  String shardDigest() {
    return messages
        .get(0)
        .identity()
        .feed()
        .filter(Identity.Feed::isShard)
        .map(feed -> Bytes.of(feed.source() + " " + feed.shard()).digest())
        .orElse("");
  }

  private static List<Intake.Content> contentsOf(StreamSpec<?> stream, Message message) {
    if (message.form() == Message.Form.EMPTY) {
      return List.of();
    }
    return stream
        .intake()
        .open(message.data().array(), message.form() == Message.Form.OPENED, Faults::blameable);
  }

  private static InputRecord identify(
      StreamSpec<?> stream, Addresses addresses, int message, Intake.Content content, long now) {
    Bytes record = new Bytes(content.data());
    boolean opened = content.unwrapped();
    if (content.failure() != null) {
      return InputRecord.failed(message, record, opened, content.failure());
    }
    try {
      if (record.size() > Limits.RECORD_BYTES) {
        throw new IllegalArgumentException(
            "The record has %s bytes, and the limit is %s."
                .formatted(record.size(), Limits.RECORD_BYTES));
      }
      InputRecord.Event event = null;
      StreamSpec.EventId id = stream.examine(record.array(), now);
      if (id != null) {
        String digest = new Bytes(stream.decoder().canonical(record.array().clone())).digest();
        HistorySpec.Filing about = id.about();
        event =
            about == null
                ? new InputRecord.Event(
                    addresses.receipt("event", stream.name(), id.text()), digest, null)
                : IdLists.event(addresses, stream.name(), about, id.text(), digest);
      }
      HistorySpec.Filing filing =
          stream.history().isEmpty() ? null : stream.history().get().file(record.array());
      return new InputRecord(message, record, opened, event, null, filing);
    } catch (Throwable e) {
      return InputRecord.failed(message, record, opened, Faults.blameable(e));
    }
  }
}
