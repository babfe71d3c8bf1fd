package dev.tine.local.internal.sources;

import dev.tine.emulators.internal.AwsJson;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps a poller on each shard of a stream. A new shard waits until its parents are drained. */
final class StreamPoller {
  private final AwsJson kinesis;
  private final String stream;
  private final Function<Shard, ShardPoller> start;
  private final Map<String, ShardPoller> pollers = new HashMap<>();

  StreamPoller(AwsJson kinesis, String stream, Function<Shard, ShardPoller> start) {
    this.kinesis = kinesis;
    this.stream = stream;
    this.start = start;
  }

  Duration step() throws IOException {
    List<Shard> shards = Shard.list(kinesis, stream);
    Set<String> undrained = shards.stream().map(Shard::id).collect(Collectors.toSet());
    undrained.removeIf(id -> pollers.containsKey(id) && pollers.get(id).isFinished());
    for (Shard shard : shards) {
      if (Collections.disjoint(shard.parents(), undrained)) {
        pollers.computeIfAbsent(shard.id(), id -> start.apply(shard)).update(shard);
      }
    }
    return Duration.ofSeconds(1);
  }
}
