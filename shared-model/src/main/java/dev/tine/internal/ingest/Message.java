package dev.tine.internal.ingest;

import dev.tine.internal.codec.Metadata;
import dev.tine.internal.store.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The unit that a source delivers and an identity covers: a Kinesis record or one record of an
 * aggregate, an SQS message, or a line of a request. Its envelopes may hold several records.
 *
 * @param arrived when the source took it, in epoch milliseconds
 * @param metadata its key, headers and timestamp, if its source has such
 */
public record Message(
    Identity identity, long arrived, Bytes data, Form form, @Nullable Metadata metadata) {
  /** How far the clock that dates a message may be from the function's. */
  public static final long SKEW_MILLIS = 300_000;

  /** What the data is. */
  public enum Form {
    /** As its producer sent it, with the stream's envelopes still around it. */
    SENT,
    /** One record whose envelopes are off already. */
    OPENED,
    /** No record at all, as in a request with an empty body. Only its identity is stored. */
    EMPTY
  }

  public Message(Identity identity, long arrived, Bytes data, Form form) {
    this(identity, arrived, data, form, null);
  }

  Message arrivedAt(long time) {
    return new Message(identity, time, data, form, metadata);
  }

  /** Some of its bytes as a dead letter keeps them, for code that may come to read the metadata. */
  Bytes withMetadata(Bytes record) {
    return metadata == null && !Metadata.isAttached(record.array())
        ? record
        : new Bytes((metadata == null ? Metadata.at(arrived) : metadata).attachTo(record.array()));
  }

  /** A message as its producer sent it. */
  public Message(Identity identity, long arrived, Bytes data) {
    this(identity, arrived, data, Form.SENT);
  }
}
