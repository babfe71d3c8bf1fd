package dev.tine.testing;

import java.util.List;

/**
 * Gives the same records round and round, a batch at a time, as Trident's cycling {@code
 * FixedBatchSpout} does. A batch never spans two rounds, so a round's last one may be short.
 */
public final class FixedBatchSource {
  private final int batchSize;
  private final List<String> records;
  private int next;

  /** Makes one with at least one record, whose batches hold at most {@code batchSize}. */
  public FixedBatchSource(int batchSize, String... records) {
    if (batchSize < 1 || records.length == 0) {
      throw new IllegalArgumentException("A source needs a record, and a batch size of 1 or more.");
    }
    this.batchSize = batchSize;
    this.records = List.of(records);
  }

  /** The next batch, for {@link LocalDriver#feed(String, List)}. */
  public List<String> nextBatch() {
    int size = Math.min(batchSize, records.size() - next);
    List<String> batch = records.subList(next, next + size);
    next = (next + size) % records.size();
    return batch;
  }
}
