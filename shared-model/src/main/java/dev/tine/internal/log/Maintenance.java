package dev.tine.internal.log;

import dev.tine.internal.TineException;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Layers;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The work that keeps the tail short and the runs few. There is no background process: a writer
 * does what its own commits have made due, before its invocation ends. Others commit meanwhile.
 */
public final class Maintenance {
  /**
   * Batches come seldom if no more than so many entries were committed in {@link #SELDOM_MILLIS}.
   */
  private static final int SELDOM_ENTRIES = 8;

  private static final long SELDOM_MILLIS = 30_000;

  /**
   * A batch spends about so long on one tree's compaction, so that a merge of hours holds up no
   * shard.
   */
  private static final long TURN_MILLIS = 3_000;

  private final Log log;
  private final Set<String> cellsDue = new TreeSet<>();
  private final List<String> troubles = new ArrayList<>();
  private boolean checkpointDue;
  private long txid;

  Maintenance(Log log) {
    this.log = log;
  }

  /** Takes note of what a commit of this process has made due. */
  void note(Commit.Committed committed, Summary writes) {
    Head head = committed.head();
    Entry entry = committed.entry();
    Tuning tuning = log.tuning;
    txid = entry.txid();
    // Each entry has one first segment, so one writer finds a checkpoint due, with no lease.
    long every =
        tuning.checkpointEntries() / (head.tail().size() > 2 * tuning.checkpointEntries() ? 2 : 1);
    // Where bytes make checkpoints due, the count would only repeat one that is under way.
    long entries = head.tail().size();
    long bytes = entry.totalBytes() - head.manifest().foldedBytes();
    boolean goesByBytes =
        entries < every && bytes * every / Math.max(1, entries) > tuning.checkpointBytes();
    checkpointDue |=
        committed.led()
            && ((txid % every == 0 && !goesByBytes)
                || entry.totalBytes() % tuning.checkpointBytes() < entry.bytes());
    for (String space : writes.groups().keySet()) {
      if (Spaces.isCells(space) && (isBehind(head, space) || isSeldom(head, space))) {
        cellsDue.add(space);
      }
    }
  }

  /**
   * Does what is due, and starts nothing new after an epoch millisecond.
   *
   * @return why any of it has failed. That holds up no commit, and the next writer tries again.
   */
  public List<String> runDue(long deadline) {
    if (checkpointDue) {
      runAll(deadline, TURN_MILLIS);
    } else {
      cellsDue.forEach(space -> attempt(() -> CellCheckpoint.run(log, space, txid, deadline)));
    }
    cellsDue.clear();
    checkpointDue = false;
    return takeTroubles();
  }

  /** Folds the tail whether that is due or not, and does all that follows from it. */
  public List<String> checkpoint(long deadline) {
    runAll(deadline, Integer.MAX_VALUE);
    return takeTroubles();
  }

  /** Goes on with the compaction and the clean-up that are due, as a timer does. */
  public List<String> tidy(long deadline) {
    if (log.follower.load().exists()) {
      compact(deadline, Integer.MAX_VALUE);
    }
    return takeTroubles();
  }

  /** Folds the tail for a commit that the backlog holds up. */
  void makeRoom(long deadline) {
    long known = log.follower.manifest().folded();
    log.pause(6);
    if (log.follower.load().folded() == known) {
      foldTail();
      compact(Math.min(deadline, log.host.now() + 1_000), TURN_MILLIS);
    }
  }

  void foldTail() {
    log.run(snapshot -> new Checkpoint(log, snapshot, this::report).run());
  }

  /** The spaces with cells that have changes in the tail or in runs. */
  Set<String> cellSpaces(Snapshot snapshot) {
    Head head = snapshot.head();
    Set<String> spaces = new TreeSet<>();
    head.manifest()
        .trees()
        .forEach(
            (name, tree) -> {
              if (Spaces.isCells(name) && !tree.runs().isEmpty()) {
                spaces.add(name);
              }
            });
    for (Segment segment : head.segmentsAfter(head.manifest().folded())) {
      segment.summary().ifPresent(summary -> spaces.addAll(summary.groups().keySet()));
      if (segment.isInline()) {
        Rows rows =
            new Layers(log.host, List.of(log.files.layer(head.manifest().id(), segment, 0)))
                .scan(Span.startingWith(Spaces.CELLS));
        rows.take(Integer.MAX_VALUE).forEach(row -> spaces.add(Keys.space(row.key())));
      }
    }
    spaces.removeIf(space -> !Spaces.isCells(space) || !snapshot.bases().knows(space));
    return spaces;
  }

  private void runAll(long deadline, long turnMillis) {
    attempt(
        () -> {
          // Cells get half the time. What they have not taken by then waits in runs.
          long half = (log.host.now() + deadline) / 2;
          Map.Entry<Long, Set<String>> due =
              log.read(now -> Map.entry(now.txid(), cellSpaces(now)));
          due.getValue()
              .forEach(space -> attempt(() -> CellCheckpoint.run(log, space, due.getKey(), half)));
          foldTail();
        });
    compact(deadline, turnMillis);
  }

  private void compact(long deadline, long turnMillis) {
    for (String tree : log.follower.manifest().trees().keySet()) {
      long until = Math.min(deadline, log.host.now() + turnMillis);
      Compaction compaction = new Compaction(log, tree, until);
      attempt(
          () -> {
            // Each tree gets a step however late it is, so that none falls behind for good.
            boolean more = compaction.step();
            while (more && log.host.now() < until) {
              more = compaction.step();
            }
          });
    }
    if (Cleanup.isDue(log, log.follower.manifest())) {
      attempt(() -> log.run(snapshot -> new Cleanup(log, snapshot).run()));
    }
  }

  /** Whether a checkpoint has left changes waiting, so that every writer should help. */
  private static boolean isBehind(Head head, String space) {
    Tree tree = head.manifest().tree(space);
    return tree.drain().begun() > tree.drain().done() || tree.runs().size() > 1;
  }

  /** Only a state's cells are worth a write for each batch: nobody looks at those of ids. */
  private boolean isSeldom(Head head, String space) {
    int back = head.entries().size() - 1 - SELDOM_ENTRIES;
    return Character.isDigit(space.charAt(1))
        && (back < 0 || log.host.now() - head.entries().get(back).time() > SELDOM_MILLIS);
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (StoreException | TineException e) {
      report(e);
    }
  }

  private void report(RuntimeException trouble) {
    if (!troubles.contains(String.valueOf(trouble.getMessage()))) {
      troubles.add(String.valueOf(trouble.getMessage()));
    }
  }

  private List<String> takeTroubles() {
    List<String> taken = List.copyOf(troubles);
    troubles.clear();
    return taken;
  }
}
