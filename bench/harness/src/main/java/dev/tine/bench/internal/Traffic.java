package dev.tine.bench.internal;

import dev.tine.Topology;
import java.time.Instant;
import java.util.List;

/** A topology with seeded input, which knows what the input should add up to. */
interface Traffic {
  Topology topology();

  /** Stores what the job has before its traffic is measured. */
  void prepare(Job job);

  /** The records that one of so many shards has of the seconds before a time. */
  List<String> next(int shard, int shards, int count, Instant time, int seconds);

  /** Throws unless the job has counted every record so far once. */
  void check(Job job);
}
