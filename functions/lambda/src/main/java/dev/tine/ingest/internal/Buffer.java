package dev.tine.ingest.internal;

import dev.tine.internal.store.Bytes;
import java.io.IOException;
import java.util.List;

/** A Kinesis stream or a queue, in which the records of requests wait for a batch. */
public interface Buffer {
  /** One message. Those with the same partition key go to one shard, if there are shards. */
  record Entry(String partitionKey, Bytes data) {}

  /** An entry that the service has not confirmed, with its reason. */
  record Refused(Entry entry, String cause) {}

  /** The most entries that {@link #put} takes. */
  int entriesPerCall();

  /** Throws an IllegalArgumentException if the service could never carry these bytes unchanged. */
  default void requireFit(Bytes data) {}

  /**
   * Makes one call, and returns the entries that it has not confirmed.
   *
   * @throws IOException if it has confirmed none. It may still have taken any of them.
   */
  List<Refused> put(List<Entry> entries) throws IOException;
}
