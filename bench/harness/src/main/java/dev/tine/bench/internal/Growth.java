package dev.tine.bench.internal;

import com.sun.management.ThreadMXBean;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Stores;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** How the time and the memory of one batch grow with its size, on an empty memory store. */
final class Growth {
  /** Each with ten times the records of the one before it in its family. */
  record Case(String family, int records) {
    String name() {
      return "growth." + family + "." + records;
    }
  }

  static final List<Case> CASES =
      List.of(
          new Case("zipf", 1_000),
          new Case("zipf", 10_000),
          new Case("zipf", 100_000),
          new Case("distinct", 1_000),
          new Case("distinct", 10_000));

  private static final int ROUNDS = 15;
  private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Growth() {}

  static void measure(Part part, Figures figures) {
    // The first pass only warms up.
    for (int pass = 0; pass < 2; pass++) {
      for (Case batch : part.some(CASES)) {
        List<String> records = records(batch);
        time(figures, batch.name(), records);
        figures.put(batch.name() + ".live", liveBytes(records) / 1e6);
      }
    }
  }

  /** The worst case for a size is that no key repeats. */
  private static List<String> records(Case batch) {
    Workload workload = Workload.sentences();
    List<String> words = workload.words();
    return batch.family().equals("zipf")
        ? workload.next(batch.records())
        : IntStream.range(0, batch.records())
            .mapToObj(i -> words.get(2 * i) + " " + words.get(2 * i + 1))
            .toList();
  }

  private static void time(Figures figures, String name, List<String> records) {
    List<Double> millis = new ArrayList<>();
    List<Double> megabytes = new ArrayList<>();
    Totals totals = new Totals().add(records);
    for (int round = 0; round < ROUNDS; round++) {
      Job job = Job.words(Job.inMemory());
      Writer writer = new Writer(job, 0);
      List<Message> messages = writer.fromShard(records);
      long bytes = THREAD.getCurrentThreadAllocatedBytes();
      long start = System.nanoTime();
      writer.ingest(messages);
      millis.add(Figures.millisSince(start));
      megabytes.add((double) (THREAD.getCurrentThreadAllocatedBytes() - bytes) / 1e6);
      job.check(totals);
    }
    figures.put(name + ".millis", Figures.median(millis));
    figures.put(name + ".allocated", Figures.median(megabytes));
  }

  /** The most that a full collection leaves at a commit, input and store included. */
  private static double liveBytes(List<String> records) {
    AtomicLong most = new AtomicLong();
    OrderedStore watching =
        new CommitWatch(new MemoryStore(), () -> most.accumulateAndGet(usedHeap(), Math::max));
    Writer writer = new Writer(Job.words(Stores.of(watching, new MemoryFileStore())), 0);
    long before = usedHeap();
    writer.send(records);
    return (double) (most.get() - before);
  }

  static long usedHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getCollectionUsage() != null)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
