package dev.tine.internal.ingest;

import dev.tine.Envelope;
import dev.tine.internal.Limits;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.List;

/** The messages that one txid is to hold, opened into their records. */
record Chunk(StreamSpec<?> stream, List<Message> messages, List<Entry> entries) {
  private static final int MOST_RECORDS = 100_000;
  private static final int MOST_BYTES = 2 * Limits.UNZIPPED_BYTES;

  /** Opens the first messages: at least one, and no more than memory should hold. */
  static Chunk open(StreamSpec<?> stream, Layout layout, List<Message> messages) {
    List<Entry> entries = new ArrayList<>();
    long bytes = 0;
    int taken = 0;
    while (taken < messages.size() && entries.size() < MOST_RECORDS && bytes < MOST_BYTES) {
      Message message = messages.get(taken);
      List<Bytes> records = List.of();
      try {
        records = recordsOf(stream, message);
      } catch (Throwable e) {
        entries.add(new Entry(taken, message.data(), false, null, Faults.blameable(e)));
      }
      // A record that no envelope came off is still as it was sent. If it fails for want of one,
      // its replay goes through those that the stream has by then.
      boolean opened = message.form() == Message.Form.OPENED || !stream.envelopes().isEmpty();
      for (Bytes record : records) {
        entries.add(identify(stream, layout, taken, record, opened));
        bytes += record.size();
      }
      taken++;
    }
    return new Chunk(stream, messages.subList(0, taken), entries);
  }

  /** A digest of the shard that the messages are from, or "" if they are not. */
  String shard() {
    Origin origin = messages.get(0).origin();
    return origin.kind() == Origin.Kind.SHARD
        ? Bytes.of(origin.source() + " " + origin.id()).digest()
        : "";
  }

  private static List<Bytes> recordsOf(StreamSpec<?> stream, Message message) {
    if (message.form() == Message.Form.SKIPPED) {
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

  private static Entry identify(
      StreamSpec<?> stream, Layout layout, int message, Bytes record, boolean opened) {
    try {
      if (record.size() > Limits.RECORD_BYTES) {
        throw new IllegalArgumentException(
            "The record has %s bytes, and the limit is %s."
                .formatted(record.size(), Limits.RECORD_BYTES));
      }
      Entry.Event event = null;
      if (stream.hasEventIds()) {
        String id = stream.eventIdOf(record.array().clone());
        String digest = new Bytes(stream.decoder().canonical(record.array().clone())).digest();
        event = new Entry.Event(layout.receipt("event", stream.name(), id), digest);
      }
      return new Entry(message, record, opened, event, null);
    } catch (Throwable e) {
      return new Entry(message, record, opened, null, Faults.blameable(e));
    }
  }
}
