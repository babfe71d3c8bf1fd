package dev.tine.bench.internal;

import dev.tine.internal.store.MemoryStore;
import java.time.Duration;
import java.util.List;

/** Tine's side of the race with Storm: the whole protocol, on the memory store. */
final class MemoryIngest {
  static final int BATCH = 1_000;
  static final int POOL = 200;
  static final Duration WARM_UP = Duration.ofSeconds(4);
  static final Duration TIME = Duration.ofSeconds(5);
  static final List<Integer> LANES = List.of(1, 2);

  private MemoryIngest() {}

  static void measure(Figures figures) {
    Workload workload = Workload.sentences();
    List<String> history = workload.history(0);
    List<List<String>> pool = workload.next(POOL, BATCH);
    for (int lanes : LANES) {
      Job job = Job.plain(new MemoryStore(), lanes);
      new Writer(job, 0).send(history);
      Load load = new Load(job, lanes, pool);
      figures.put("memory." + lanes + ".rate", Load.rate(load::records, WARM_UP, TIME));
      job.check(load.stop(new Totals().add(history)));
    }
  }
}
