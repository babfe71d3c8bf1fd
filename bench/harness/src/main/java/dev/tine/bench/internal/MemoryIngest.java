package dev.tine.bench.internal;

import dev.tine.definition.internal.Polling;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Tine's side of the races with Storm and Flink: the whole protocol, with the table in memory. */
public final class MemoryIngest {
  public static final int BATCH = 1_000;
  public static final int POOL = 200;
  public static final Duration WARM_UP = Duration.ofSeconds(4);
  public static final Duration TIME = Duration.ofSeconds(5);

  static final List<Integer> WRITERS = List.of(1, 2);
  static final List<Integer> DISK_WRITERS = List.of(1, 2, 4);

  private MemoryIngest() {}

  /** Against Storm, with the bucket on the heap. */
  static void onHeap(Part part, Figures figures) {
    for (int writers : part.some(WRITERS)) {
      figures.put("memory." + writers + ".rate", rate(part, Job.inMemory(), writers, BATCH));
    }
  }

  /** Against Flink, with the bucket on the disk, in the batches that the construct asks for. */
  static void onDisk(Part part, Figures figures) throws IOException {
    for (int writers : part.some(DISK_WRITERS)) {
      try (FolderFiles files = new FolderFiles()) {
        Stores stores = Stores.of(new MemoryStore(), files);
        figures.put(
            "disk." + writers + ".rate", rate(part, stores, writers, Polling.KINESIS.batchSize()));
      }
    }
  }

  private static double rate(Part part, Stores stores, int writers, int batch) {
    Job job = Job.words(stores);
    Workload workload = Workload.sentences();
    List<String> history = workload.history(0);
    new Writer(job, 0).send(history);
    Load load = new Load(job, writers, workload.next(POOL * BATCH / batch, batch));
    double rate = Rate.of(load::records, part.time(WARM_UP), part.time(TIME));
    job.check(load.stop(new Totals().add(history)));
    return rate;
  }
}
