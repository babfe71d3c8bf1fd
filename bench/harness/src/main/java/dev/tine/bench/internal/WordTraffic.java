package dev.tine.bench.internal;

import dev.tine.Storage;
import dev.tine.Topology;
import java.time.Instant;
import java.util.List;

/** Word count, on counts as large as a million records leave them. */
final class WordTraffic implements Traffic {
  private final Workload workload = Workload.sentences();
  private final Totals totals = new Totals();
  private final Storage storage;

  WordTraffic(Storage storage) {
    this.storage = storage;
  }

  @Override
  public Topology topology() {
    return Job.wordCount(storage);
  }

  @Override
  public void prepare(Job job) {
    List<String> history = workload.history(1_000_000);
    totals.add(history);
    new Writer(job, 0).sendInBatches(history);
  }

  @Override
  public List<String> next(int shard, int shards, int count, Instant time, int seconds) {
    List<String> records = workload.next(count);
    totals.add(records);
    return records;
  }

  @Override
  public void check(Job job) {
    job.check(totals);
  }
}
