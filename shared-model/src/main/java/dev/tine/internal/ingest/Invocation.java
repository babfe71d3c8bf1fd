package dev.tine.internal.ingest;

import dev.tine.internal.Host;
import dev.tine.internal.TineException;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Ledger;
import dev.tine.internal.store.OrderedStore;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of ingest: its time, and what it has done so far. */
final class Invocation {
  /** Kept back from the deadline, to free the lane and to reply. */
  private static final long MARGIN_MILLIS = 3_000;

  private static final long LONGEST_WAIT_MILLIS = 250;

  final Ledger ledger;
  final Host host;
  final Warm warm;

  private final long stopAt;
  private final FailureLimit limit;
  private final List<Outcome.Commit> commits = new ArrayList<>();
  private Tally tally = Tally.NONE;
  private int waits;

  int recoveries;
  int laneWaits;

  /**
   * Whether an attempt has lost a race, after which the next ones claim a lane before they work.
   */
  boolean contended;

  /** The last attempt that published and then failed. Its commit may have landed all the same. */
  Attempt.@Nullable Published doubtful;

  Invocation(Ledger ledger, Host host, Warm warm, FailureLimit limit, long deadline) {
    this.ledger = ledger;
    this.host = host;
    this.warm = warm;
    this.limit = limit;
    this.stopAt = deadline - Math.min(MARGIN_MILLIS, Math.max(0, deadline - host.now()) / 5);
  }

  Plan plan() {
    return ledger.plan();
  }

  OrderedStore store() {
    return ledger.store();
  }

  /** A new random id, for an attempt or a recovery. */
  String newId() {
    return HexFormat.of().toHexDigits(host.random());
  }

  long millisLeft() {
    return stopAt - host.now();
  }

  void requireTime(String doing) {
    if (millisLeft() <= 0) {
      throw new Interruption(Interruption.Reason.OUT_OF_TIME, "Ran out of time " + doing + ".");
    }
  }

  /** Sleeps for a random time that grows with each wait since the last commit. */
  void backOff() {
    long ceiling = Math.min(LONGEST_WAIT_MILLIS, 8L << Math.min(waits++, 8));
    host.sleep(Math.max(0, Math.min(millisLeft(), 1 + Math.floorMod(host.random(), ceiling))));
  }

  /**
   * Throws if these failures, with those of earlier txids, are too many to make dead letters of.
   */
  void requireFewFailures(int failures, int records, Supplier<String> firstCause) {
    long failed = tally.failures() + failures;
    long all = tally.fresh() + records;
    if (limit.isPassed(failed, all)) {
      throw new TineException(
          TineException.Kind.UNPROCESSABLE,
          ("At least %s of %s records fail, so the batch is refused rather than turned into dead"
                  + " letters. Fix the topology or the records, or raise %s to let them through."
                  + " The first failure: %s")
              .formatted(failed, all, "TINE_MAX_FAILURE_SHARE", firstCause.get()));
    }
  }

  void add(Tally more, Outcome.@Nullable Commit commit) {
    tally = tally.plus(more);
    waits = 0;
    doubtful = null;
    if (commit != null) {
      commits.add(commit);
    }
  }

  int done() {
    return tally.messages();
  }

  Outcome outcome(@Nullable String stopped) {
    return new Outcome(
        tally.messages(),
        tally.applied(),
        tally.duplicates(),
        tally.deadLetters(),
        List.copyOf(commits),
        recoveries,
        laneWaits,
        stopped);
  }
}
