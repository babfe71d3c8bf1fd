package dev.tine.storm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Stores;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Tine's engine on a memory store, with a shard for each stream whose batches the test cuts. */
final class TineShards {
  final OrderedStore store = new MemoryStore();
  final QueryReplies queries;

  private final FileStore bucket = new MemoryFileStore();
  private final long arrived = System.currentTimeMillis();
  private final Plan plan;
  private final List<String> records = new ArrayList<>();

  TineShards(Topology topology) {
    plan = Plan.of(topology);
    queries = new QueryReplies(new Queries(plan, Stores.of(store, bucket), Host.system()));
  }

  /** Appends records, whose sequence numbers go on from 0. */
  void append(List<String> more) {
    records.addAll(more);
  }

  /** Appends records and delivers them as one batch. */
  void send(String stream, List<String> batch) {
    append(batch);
    Outcome outcome = deliver(stream, store, records.size() - batch.size(), records.size());
    assertThat(outcome.applied()).as("records applied in %s", outcome).isEqualTo(batch.size());
  }

  /** Hands a range of the records to a new process, which reaches the store through {@code via}. */
  Outcome deliver(String stream, OrderedStore via, int from, int to) {
    List<Message> batch =
        IntStream.range(from, to)
            .mapToObj(
                i ->
                    new Message(
                        new Identity.InLog(stream, "shard", Integer.toString(i), 0),
                        arrived,
                        Bytes.of(records.get(i))))
            .toList();
    return new Ingestor(plan, Stores.of(via, bucket), Host.system(), Deploy.of("test"))
        .ingest(stream, batch, System.currentTimeMillis() + 600_000);
  }
}
