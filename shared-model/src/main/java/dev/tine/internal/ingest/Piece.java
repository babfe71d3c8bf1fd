package dev.tine.internal.ingest;

import dev.tine.Envelope;
import dev.tine.internal.Limits;
import dev.tine.internal.flow.Faults;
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
      StreamSpec<?> stream, Addresses addresses, List<Message> messages, long mostReceipts) {
    List<InputRecord> records = new ArrayList<>();
    long bytes = 0;
    long receipts = 0;
    int taken = 0;
    while (taken < messages.size()
        && records.size() < MOST_RECORDS
        && bytes < MOST_BYTES
        && (taken == 0 || receipts < mostReceipts)) {
      Message message = messages.get(taken);
      List<Bytes> inner = List.of();
      try {
        inner = recordsOf(stream, message);
      } catch (Throwable e) {
        records.add(new InputRecord(taken, message.data(), false, null, Faults.blameable(e)));
      }
      // On a stream with no envelopes, a record is still as it was sent. It may fail because
      // the stream lacks an envelope, so its replay goes through any that have been declared by
      // then.
      boolean opened = message.form() == Message.Form.OPENED || !stream.envelopes().isEmpty();
      for (Bytes record : inner) {
        records.add(identify(stream, addresses, taken, record, opened));
        bytes += record.size();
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

  private static List<Bytes> recordsOf(StreamSpec<?> stream, Message message) {
    if (message.form() == Message.Form.EMPTY) {
      return List.of();
    }
    List<Bytes> records = List.of(message.data());
    if (message.form() == Message.Form.SENT) {
      for (Envelope envelope : stream.envelopes()) {
        records = openAll(envelope, records);
      }
    }
    return records;
  }

  private static List<Bytes> openAll(Envelope envelope, List<Bytes> outer) {
    List<Bytes> inner = new ArrayList<>();
    long bytes = 0;
    for (Bytes wrapped : outer) {
      for (byte[] record : envelope.open(wrapped.array().clone())) {
        inner.add(new Bytes(record));
        bytes += record.length;
        if (inner.size() > Limits.RECORDS_PER_MESSAGE || bytes > Limits.UNZIPPED_BYTES) {
          throw new IllegalArgumentException(
              "A message may hold at most %s records and %s bytes."
                  .formatted(Limits.RECORDS_PER_MESSAGE, Limits.UNZIPPED_BYTES));
        }
      }
    }
    return inner;
  }

  private static InputRecord identify(
      StreamSpec<?> stream, Addresses addresses, int message, Bytes record, boolean opened) {
    try {
      if (record.size() > Limits.RECORD_BYTES) {
        throw new IllegalArgumentException(
            "The record has %s bytes, and the limit is %s."
                .formatted(record.size(), Limits.RECORD_BYTES));
      }
      InputRecord.Event event = null;
      if (stream.hasEventIds()) {
        String id = stream.eventIdOf(record.array().clone());
        String digest = new Bytes(stream.decoder().canonical(record.array().clone())).digest();
        event = new InputRecord.Event(addresses.receipt("event", stream.name(), id), digest);
      }
      return new InputRecord(message, record, opened, event, null);
    } catch (Throwable e) {
      return new InputRecord(message, record, opened, null, Faults.blameable(e));
    }
  }
}
