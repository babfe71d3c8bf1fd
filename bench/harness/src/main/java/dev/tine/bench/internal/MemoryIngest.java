package dev.tine.bench.internal;

import dev.tine.definition.internal.Polling;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Tine's side of the races with Storm and Flink: the whole protocol, on the memory store. */
public final class MemoryIngest {
  public static final int BATCH = 1_000;
  public static final int POOL = 200;
  public static final Duration WARM_UP = Duration.ofSeconds(4);
  public static final Duration TIME = Duration.ofSeconds(5);
  static final List<Integer> LANES = List.of(1, 2);
  static final List<Integer> DISK_LANES = List.of(1, 2, 4);

  private MemoryIngest() {}

  /** Against Storm, with files on the heap. */
  static void inFiles(Figures figures) {
    for (int lanes : LANES) {
      Job job = Job.plain(new MemoryStore(), lanes).inFiles(new MemoryFileStore());
      figures.put("memory.files." + lanes + ".rate", rate(job, BATCH));
    }
  }

  /** The same, with a cell for each key. */
  static void plain(Figures figures) {
    for (int lanes : LANES) {
      figures.put("memory." + lanes + ".rate", rate(Job.plain(new MemoryStore(), lanes), BATCH));
    }
  }

  /** Against Flink, with files on the disk, in the batches that the construct asks Lambda for. */
  static void onDisk(Figures figures) throws IOException {
    for (int lanes : DISK_LANES) {
      try (FolderFiles files = new FolderFiles()) {
        Job job = Job.plain(new MemoryStore(), lanes).inFiles(files);
        figures.put("disk." + lanes + ".rate", rate(job, Polling.KINESIS.batchSize()));
      }
    }
  }

  private static double rate(Job job, int batch) {
    Workload workload = Workload.sentences();
    List<String> history = workload.history(0);
    new Writer(job, 0).send(history);
    Load load = new Load(job, job.plan().lanes(), workload.next(POOL * BATCH / batch, batch));
    double rate = Rate.of(load::records, WARM_UP, TIME);
    job.check(load.stop(new Totals().add(history)));
    return rate;
  }
}
