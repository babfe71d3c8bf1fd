package dev.tine.internal.ingest;

import dev.tine.internal.store.Bytes;

/**
 * The unit that a source delivers and a receipt covers: a Kinesis record or one record of an
 * aggregate, an SQS message, or a line of a request. Its envelopes may hold several records.
 *
 * @param mark the sequence number in a shard, the {@link Bytes#digest} of a request's body, or ""
 * @param index its place within an aggregate or a body, from 0
 * @param arrived when the source took it, in epoch milliseconds
 */
public record Message(Origin origin, String mark, int index, long arrived, Bytes data, Form form) {
  /** What the data is. */
  public enum Form {
    /** As its producer sent it, with the stream's envelopes still around it. */
    SENT,
    /** One record whose envelopes are off already. */
    OPENED,
    /** Nothing to apply: the message is only to be marked as done. */
    SKIPPED
  }

  /** A message as its producer sent it. */
  public Message(Origin origin, String mark, int index, long arrived, Bytes data) {
    this(origin, mark, index, arrived, data, Form.SENT);
  }
}
