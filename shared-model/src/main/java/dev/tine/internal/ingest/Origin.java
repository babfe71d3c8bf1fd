package dev.tine.internal.ingest;

/**
 * What gives messages their identity, and so has a receipt.
 *
 * @param source the ARN of the stream or queue; for a request or a replay, the topology's stream
 * @param id the shard, message id, idempotency key or dead letter
 */
public record Origin(Kind kind, String source, String id) {
  /** The kinds of identity. */
  public enum Kind {
    /** A Kinesis shard. Its messages come in rising order of sequence number and index. */
    SHARD,
    /** An SQS message. */
    MESSAGE,
    /** An HTTP request with an idempotency key. Its messages are the lines of its body. */
    REQUEST,
    /** An HTTP request without one. Its id is random, and only guards the engine's own retries. */
    ANONYMOUS,
    /** A dead letter, replayed or discarded. */
    REPLAY
  }
}
