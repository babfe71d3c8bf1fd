package dev.tine.bench.internal;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;

/** The processor time and the allocation of the billing job, from Lambda's event to the reply. */
final class BillingSpeed {
  /** A shard's batch at 10,000 events a second. */
  private static final int BATCH = 2_500;

  private BillingSpeed() {}

  /** One function takes every batch, so it also does all checkpoints and compaction. */
  static void measure(Part part, Figures figures) {
    ThreadMXBean thread = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    Instant start = Instant.parse("2026-03-02T12:00:00Z");
    SimulatedHost host = new SimulatedHost(start, Duration.ZERO);
    Traffic traffic = new BillingTraffic(true);
    Job job = new Job(traffic.topology(), Job.inMemory()).simulated(new Meter(), host);
    traffic.prepare(job);
    IngestFunction function = new IngestFunction(job);
    Events events = new Events();
    int batches = part.size(96, 16);
    long nanos = 0;
    long bytes = 0;
    for (int i = -batches / 8; i < batches; i++) {
      Instant time = start.plusMillis(60_000 + 250L * i);
      int shard = Math.floorMod(i, Costs.SHARDS);
      byte[] event =
          events.kinesis(1 + shard, traffic.next(shard, Costs.SHARDS, BATCH, time, 1), time);
      host.moveTo(time);
      long nanosBefore = thread.getCurrentThreadCpuTime();
      long bytesBefore = thread.getCurrentThreadAllocatedBytes();
      function.invoke(event);
      if (i >= 0) {
        nanos += thread.getCurrentThreadCpuTime() - nanosBefore;
        bytes += thread.getCurrentThreadAllocatedBytes() - bytesBefore;
      }
    }
    traffic.check(job);
    figures.put(part.name() + ".micros", (double) nanos / 1e3 / batches / BATCH);
    figures.put(part.name() + ".allocated", (double) bytes / batches / BATCH);
  }
}
