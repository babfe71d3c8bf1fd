package dev.tine.internal.log;

import dev.tine.internal.store.StoreException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Computes a transaction, and again for as long as it conflicts with others. */
final class Writer {
  private static final int CONFLICTS_BEFORE_CLAIM = 2;
  private static final long LEAST_LEASE_MILLIS = 1_000;
  private static final int STORE_FAILURES = 4;

  private final Log log;
  private final long deadline;
  private final Claims claims;
  private Optional<Summary> claimed = Optional.empty();
  private int conflicts;

  Writer(Log log, long deadline) {
    this.log = log;
    this.deadline = deadline;
    this.claims = new Claims(log.host);
  }

  <T> Written<T> write(Function<Transaction, T> work) {
    for (int attempt = 0, failures = 0; ; attempt++) {
      log.requireTime(deadline);
      Head head = Head.at(Manifest.ABSENT);
      try {
        head = awaitTurn();
        long began = log.host.now();
        Transaction transaction = new Transaction(new Snapshot(log, head), attempt == 0);
        T result = work.apply(transaction);
        if (transaction.isEmpty() && !claims.isHeld()) {
          return new Written<>(result, OptionalLong.empty(), conflicts);
        }
        Draft draft = new Draft(log, transaction, Optional.empty());
        long computing = log.host.now() - began;
        if (new Commit(log, transaction, draft, claims, deadline).run(began)
            instanceof Commit.Committed committed) {
          log.hasCommitted = true;
          log.committed = committed.head();
          log.rivals = committed.head().segmentsAfter(head.txid()).size() - 1;
          log.maintenance().note(committed, draft.writes());
          return new Written<>(
              result, OptionalLong.of(committed.entry().txid()), conflicts + committed.races());
        }
        log.rivals = Math.max(1, log.rivals);
        if (++conflicts >= CONFLICTS_BEFORE_CLAIM && !claims.isHeld()) {
          claim(transaction.reads().summary(), computing);
        }
      } catch (Stale e) {
        log.recover(e, head);
      } catch (StoreException e) {
        if (++failures == STORE_FAILURES || log.host.now() >= deadline) {
          throw e;
        }
        log.pause(2 * failures);
      }
    }
  }

  private Head awaitTurn() {
    for (int waits = 0; ; waits++) {
      Head head = log.headToWrite();
      if (claimed.isEmpty() || !claims.mustWait(head, claimed.get())) {
        return head;
      }
      log.requireTime(deadline);
      log.pause(Math.min(waits, 3));
    }
  }

  /** Keys that every transaction reads would make all claims wait for each other. */
  private void claim(Summary reads, long computingMillis) {
    SortedMap<String, Set<Integer>> groups = new TreeMap<>(reads.groups());
    groups.remove(log.rulesSpace);
    Claims.Claim claim =
        new Claims.Claim(
            new Summary(groups), LEAST_LEASE_MILLIS + 3 * Math.max(0, computingMillis));
    long began = log.host.now();
    Transaction nothing = new Transaction(new Snapshot(log, log.headToWrite()), true);
    Draft draft = new Draft(log, nothing, Optional.of(claim));
    if (new Commit(log, nothing, draft, claims, deadline).run(began)
        instanceof Commit.Committed committed) {
      log.maintenance().note(committed, draft.writes());
      claims.hold(draft.id());
      claimed = Optional.of(claim.keys());
    }
  }
}
