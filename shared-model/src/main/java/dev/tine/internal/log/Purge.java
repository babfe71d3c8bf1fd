package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.runs.FileRef;
import dev.tine.internal.runs.Layers;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * Removes doomed keys from what is stored. Each step may be repeated by anyone, and throws if the
 * time runs out. It takes a <em>barrier</em>: a txid at which the keys were doomed already, and
 * which has ended all earlier transactions. So no file that is stamped from then on holds them.
 */
public record Purge(Log log, long deadline) {
  /**
   * Rewrites the runs that hold doomed keys, and drops the trees of some spaces that are doomed
   * whole. It drops no others, since a purge that has stalled meets the dooms of a later operation,
   * which may yet need its tree.
   */
  public void runs(long barrier, List<String> spaces) {
    foldThrough(barrier);
    while (!log.read(snapshot -> rewriteNext(snapshot, barrier, spaces))) {
      log.requireTime(deadline);
    }
  }

  /** Folds a space's tombstones into its cells, and drops the changes that came before them. */
  public void cells(String space, long barrier) {
    while (!CellCheckpoint.run(log, space, barrier, deadline)) {
      log.requireTime(deadline);
      log.read(
          snapshot ->
              snapshot.bases().merger(space).orElseThrow(() -> cannotFold(snapshot, space)));
    }
    tree(space, barrier);
  }

  /** Merges a whole tree, which drops every value that has been replaced or deleted. */
  public void tree(String name, long barrier) {
    foldThrough(barrier);
    Compaction compaction = new Compaction(log, name, deadline);
    while (!compaction.mergeThrough(barrier)) {
      log.requireTime(deadline);
    }
  }

  /**
   * Deletes the copies outside the runs in use: retired runs, segments, posts, and the entries that
   * have a key which passes a test with its txid. Exports that have begun must start again.
   */
  public void copies(long barrier, BiPredicate<Long, String> unwanted) {
    foldThrough(barrier);
    while (!log.follower.amend(List.of(), edit -> raiseFence(edit, barrier))) {
      log.requireTime(deadline);
    }
    while (!log.read(snapshot -> new Cleanup(log, snapshot).runAll())) {
      log.requireTime(deadline);
    }
    log.posts.deleteBefore(barrier);
    long id = log.follower.manifest().id();
    log.ring.blank(
        barrier,
        entry ->
            log.host.keeps(Rule.PURGE_ENTRIES)
                && entry.segments().stream()
                    .anyMatch(
                        segment -> has(id, segment, key -> unwanted.test(entry.txid(), key))));
  }

  /** Puts tombstones over some cells of a doomed space, and returns the last key, if it had any. */
  public Optional<String> deleteCells(Snapshot snapshot, String space, String after) {
    List<Row> rows = snapshot.touched(Span.of(space, "").after(after)).take(Cells.SLICE);
    Cells cells = snapshot.cells(space);
    if (log.host.keeps(Rule.CLEAR_WITH_TOMBSTONES)) {
      cells.bury(rows);
    } else {
      cells
          .store()
          .store()
          .delete(rows.stream().map(row -> cells.store().itemOf(row.key())).toList());
    }
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(rows.size() - 1).key());
  }

  private boolean raiseFence(Edit edit, long barrier) {
    Garbage.Fence fence = edit.fence;
    edit.fence = new Garbage.Fence(Math.max(fence.stamp(), barrier), fence.next(), fence.nextAt());
    edit.sweep = log.host.keeps(Rule.PURGE_SWEEPS_AGAIN) ? edit.sweep.back() : edit.sweep;
    edit.purges++;
    return true;
  }

  /** A large segment's file is swept, and its entry holds only its first and last key. */
  private boolean has(long id, Segment segment, Predicate<String> unwanted) {
    if (segment.file().isEmpty()) {
      return false;
    }
    FileRef file = segment.file().get();
    if (file.place() != FileRef.Place.INLINE) {
      return unwanted.test(file.shape().first()) || unwanted.test(file.shape().last());
    }
    Layers layers = new Layers(log.host, List.of(log.files.layer(id, segment, 0)));
    return layers.scan(Span.ALL).filter(row -> unwanted.test(row.key())).next() != null;
  }

  private void foldThrough(long txid) {
    while (log.follower.load().folded() < txid) {
      log.requireTime(deadline);
      log.maintenance().foldTail();
    }
  }

  /** Rewrites or drops the files of one manifest that need it, and returns whether none did. */
  private boolean rewriteNext(Snapshot snapshot, long barrier, List<String> spaces) {
    boolean clean = true;
    for (Map.Entry<String, Tree> tree : snapshot.head().manifest().trees().entrySet()) {
      String name = tree.getKey();
      List<Doom> dooms =
          snapshot.bases().dooms().stream()
              .filter(doom -> Spaces.tree(doom.space()).equals(name))
              .toList();
      if (dooms.stream().anyMatch(doom -> doom.isWholeSpace() && doom.space().equals(name))) {
        if (spaces.contains(name) || !log.host.keeps(Rule.PURGE_DROPS_ITS_OWN)) {
          drop(name);
          clean = false;
        }
      } else if (!Spaces.isCells(name)) {
        for (Run run : tree.getValue().runs()) {
          for (FileRef file : run.files()) {
            Optional<FileLists.Path> found =
                new FileLists(log, snapshot, name)
                    .find(
                        List.of(file),
                        one ->
                            (one.isList() || one.stamp() < barrier)
                                && dooms.stream()
                                    .anyMatch(doom -> mayHold(snapshot, name, one, doom)));
            if (found.isPresent()) {
              log.requireTime(deadline);
              new Compaction(log, name, deadline).rewrite(snapshot, found.get());
              clean = false;
            }
          }
        }
      }
    }
    return clean;
  }

  /**
   * Where a doom's keys are no range, looking costs as much as rewriting, which is not repeated.
   */
  private static boolean mayHold(Snapshot snapshot, String tree, FileRef file, Doom doom) {
    return file.overlaps(doom.span())
        && (file.isList() || snapshot.shelf(tree).open(file).rows(doom.span()).next() != null);
  }

  private void drop(String name) {
    log.follower.amend(
        List.of(),
        edit -> {
          Tree dropped = edit.trees.remove(name);
          if (dropped != null) {
            edit.retire(name, Run.garbage(dropped.files()));
          }
          return dropped != null;
        });
  }

  private static TineException cannotFold(Snapshot snapshot, String space) {
    return new TineException(
        TineException.Kind.CONFLICT,
        "This deploy does not declare %s as it is stored, so it cannot write its cells."
            .formatted(snapshot.bases().cells(space).label()));
  }
}
