package dev.tine.bench.internal;

import dev.tine.Topology;
import java.time.Instant;
import java.util.List;

/** A topology with seeded input, which knows what the input should add up to. */
interface Traffic {
  Topology topology();

  /** Stores what the job has before its traffic is measured. */
  void prepare(Job job);

  /** A shard's records of the second before a time. */
  List<String> next(int shard, int count, Instant time);

  /** Throws unless the job has counted every record so far once. */
  void check(Job job);
}
