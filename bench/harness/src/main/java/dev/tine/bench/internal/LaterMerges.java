package dev.tine.bench.internal;

import dev.tine.internal.catalog.Database;
import dev.tine.internal.log.Head;
import dev.tine.internal.log.Run;
import dev.tine.internal.log.Spaces;
import dev.tine.internal.log.Tree;
import dev.tine.internal.log.Tuning;
import java.util.List;

/**
 * The compactions of ids and history that a run of minutes does not reach. A cold function merges
 * each whole tree, which gives the price of writing a byte again. A byte is written once for each
 * size of run up to all that is kept, and once more as its file expires.
 */
record LaterMerges(double dollarsPerSecond, double bytesPerSecond) {
  /** Takes the heads before and after the batches, and what share of them comes in a second. */
  static LaterMerges of(
      Job job, Meter meter, SimulatedHost host, Head before, Head after, double perSecond) {
    Tuning tuning = Tuning.SHIPPED;
    double dollars = 0;
    double bytes = 0;
    for (String name : List.of(Spaces.HISTORY, Spaces.TIMED)) {
      Tree tree = after.manifest().tree(name);
      double growth = tree.bytes() - before.manifest().tree(name).bytes();
      if (growth <= 0 || perSecond == 0) {
        continue;
      }
      double checkpoints =
          Math.max(
              (double) (after.manifest().folded() - before.manifest().folded())
                  / tuning.checkpointEntries(),
              (double) (after.manifest().foldedBytes() - before.manifest().foldedBytes())
                  / (double) tuning.checkpointBytes());
      double kept = checkpoints * perSecond * (double) BillingTraffic.KEEP.toSeconds();
      double counted =
          tree.runs().stream()
              .filter(run -> run.merged() && run.last() > before.manifest().folded())
              .mapToLong(Run::bytes)
              .sum();
      double sizes = Math.log(kept) / Math.log(tuning.fanIn(name));
      double again = Math.max(0, (sizes + 1) * growth - counted) * perSecond;
      Database database = new Database(job.plan(), job.stores(), host, tuning);
      database.read(view -> view.snapshot().txid());
      meter.reset();
      double began = host.busyMillis();
      database.log().purge(Long.MAX_VALUE).tree(name, after.manifest().folded());
      double price =
          meter.tableDollars() + meter.fileDollars() + Prices.lambda(0, host.busyMillis() - began);
      dollars += again * price / (double) tree.bytes();
      bytes += again;
    }
    return new LaterMerges(dollars, bytes);
  }
}
