package dev.tine.bench.internal;

import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Stores;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Tine's side of the billing race: from Lambda's event, with its ids, history and outbox. */
final class BillingRace {
  static final List<Integer> FUNCTIONS = List.of(2, 4);

  private BillingRace() {}

  static void measure(Part part, Figures figures) throws IOException {
    BillingInput input = new BillingInput(part);
    Events sent = new Events();
    List<List<String>> batches = input.batches();
    List<byte[]> events =
        IntStream.range(0, batches.size())
            .mapToObj(i -> sent.kinesis(1 + i % Costs.SHARDS, batches.get(i), BillingInput.START))
            .toList();
    for (int count : part.some(FUNCTIONS)) {
      try (FolderFiles files = new FolderFiles()) {
        Job job = new Job(input.traffic.topology(), Stores.of(new MemoryStore(), files));
        input.traffic.prepare(job);
        List<IngestFunction> functions =
            IntStream.range(0, count).mapToObj(i -> new IngestFunction(job)).toList();
        send(functions, events.subList(0, input.warmUp()));
        List<byte[]> timed = events.subList(input.warmUp(), events.size());
        long start = System.nanoTime();
        send(functions, timed);
        figures.put(
            "billing." + count + ".rate",
            1e3 * timed.size() * BillingInput.BATCH / Figures.millisSince(start));
        input.traffic.check(job);
      }
    }
  }

  /** A shard's events all go to one function, in order. */
  private static void send(List<IngestFunction> functions, List<byte[]> events) {
    Threads.start(
            functions.size(),
            function -> {
              for (int i = function; i < events.size(); i += functions.size()) {
                functions.get(function).invoke(events.get(i));
              }
            })
        .join();
  }
}
