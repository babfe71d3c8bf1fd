package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.runs.FileRef;
import dev.tine.internal.runs.Layers;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.SortedFileWriter;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.Item;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Merges a tree's runs, so that a read has few to look into. Runs of like size are merged, a file
 * at a time, so a step fits an invocation however large they are.
 */
final class Compaction {
  private static final long LEASE_MILLIS = 10_000;

  /** Runs up to this size count as equal, since a request costs more than their bytes. */
  private static final int LEAST_BLOCKS = 2;

  private final Log log;
  private final String name;
  private final long deadline;

  /** The merge whose lease this writer holds. */
  private Optional<Tree.Merge> held = Optional.empty();

  Compaction(Log log, String tree, long deadline) {
    this.log = log;
    this.name = tree;
    this.deadline = deadline;
  }

  /** Does the step that is due, if there is one, and returns whether it did. */
  boolean step() {
    Tree known = log.follower.manifest().tree(name);
    if (due(known).isEmpty() && halfExpired(known).isEmpty()) {
      return false;
    }
    return log.read(
        snapshot -> {
          Tree tree = snapshot.head().manifest().tree(name);
          return due(tree)
              .map(merge -> step(snapshot, merge))
              .or(() -> halfExpired(tree).map(file -> rewrite(snapshot, file)))
              .orElse(false);
        });
  }

  /** Does a step towards one run that was written after a txid, and returns whether it is there. */
  boolean mergeThrough(long txid) {
    return log.read(
        snapshot -> {
          Tree tree = snapshot.head().manifest().tree(name);
          List<Run> runs = tree.runs().stream().filter(run -> run.first() <= txid).toList();
          if (runs.isEmpty()
              || (runs.size() == 1
                  && runs.get(0).merged()
                  && runs.get(0).files().stream().allMatch(file -> file.stamp() >= txid))) {
            return true;
          }
          step(snapshot, tree.merges().isEmpty() ? mergeOf(runs) : tree.merges().get(0));
          return false;
        });
  }

  /** Replaces a file with one that lacks its doomed and expired keys. */
  boolean rewrite(Snapshot snapshot, FileRef old) {
    Folding folding = new Folding(snapshot, log.host.now());
    SortedFileWriter file = new SortedFileWriter(log.tuning.blockBytes());
    Rows rows = snapshot.shelf(name).open(old).rows(Span.ALL);
    for (Row row = rows.next(); row != null; row = rows.next()) {
      folding.add(row, Folding.Depth.FILTER, file);
    }
    List<FileRef> written = store(snapshot, file);
    return install(
        snapshot,
        written,
        edit -> {
          for (Run run : edit.base.tree(name).runs()) {
            int at = run.files().indexOf(old);
            if (at >= 0) {
              List<FileRef> files = new ArrayList<>(run.files());
              files.remove(at);
              files.addAll(at, written);
              edit.replace(
                  name,
                  List.of(run),
                  List.of(new Run(run.first(), run.last(), run.merged(), files)));
              edit.retire(name, Run.garbage(List.of(old)));
              return true;
            }
          }
          return false;
        });
  }

  /** A new merge of the newest runs that are alike, or else the newest that is under way. */
  private Optional<Tree.Merge> due(Tree tree) {
    List<Run> runs = tree.runs();
    long least = (long) LEAST_BLOCKS * log.tuning.blockBytes();
    for (int end = runs.size(); end >= log.tuning.fanIn(name); end--) {
      int start = end;
      for (long sum = 0; start > 0 && isFree(tree, runs.get(start - 1)); start--) {
        long bytes = Math.max(least, runs.get(start - 1).bytes());
        if (sum > 0 && bytes > sum + sum / 4) {
          break;
        }
        sum += bytes;
      }
      if (end - start >= log.tuning.fanIn(name)) {
        return Optional.of(mergeOf(runs.subList(start, end)));
      }
    }
    long now = log.host.now();
    return tree.merges().stream()
        .filter(
            merge ->
                held.equals(Optional.of(merge))
                    || merge.leaseUntil() <= now
                    || merge.leaseUntil() > now + 2 * LEASE_MILLIS)
        .max(Comparator.comparingLong(Tree.Merge::first));
  }

  private Optional<FileRef> halfExpired(Tree tree) {
    long now = log.host.now() / 1000;
    return tree.runs().stream()
        .filter(run -> isFree(tree, run))
        .flatMap(run -> run.files().stream())
        .filter(
            file -> file.shape().halfExpired() != Item.NEVER && file.shape().halfExpired() <= now)
        .findFirst();
  }

  private static boolean isFree(Tree tree, Run run) {
    return tree.merges().stream().noneMatch(merge -> merge.covers(run));
  }

  private static Tree.Merge mergeOf(List<Run> runs) {
    return new Tree.Merge(runs.get(0).first(), runs.get(runs.size() - 1).last(), List.of(), "", 0);
  }

  /** Writes a merge's next file, and returns whether that has been installed. */
  private boolean step(Snapshot snapshot, Tree.Merge merge) {
    Tree tree = snapshot.head().manifest().tree(name);
    List<Run> inputs = tree.runs().stream().filter(merge::covers).toList();
    Folding.Depth depth =
        inputs.get(0).equals(tree.runs().get(0)) ? Folding.Depth.BOTTOM : Folding.Depth.COMBINE;
    Folding folding = new Folding(snapshot, log.host.now());
    SortedFileWriter file = new SortedFileWriter(log.tuning.blockBytes());
    Rows rows =
        new Layers(log.host, snapshot.layersOf(name, inputs)).scan(Span.ALL.after(merge.after()));
    String after = merge.after();
    Row row = rows.next();
    for (int count = 1; row != null && file.size() < log.tuning.fileBytes(); count++) {
      folding.add(row, depth, file);
      after = row.key();
      row = rows.next();
      if (count % 65_536 == 0 && log.host.now() >= deadline) {
        break;
      }
    }
    List<FileRef> written = store(snapshot, file);
    List<FileRef> output = new ArrayList<>(merge.output());
    output.addAll(written);
    long now = log.host.now();
    long lease = now < deadline ? now + LEASE_MILLIS : 0;
    Tree.Merge next = new Tree.Merge(merge.first(), merge.last(), output, after, lease);
    held = Optional.of(next);
    boolean ended = row == null;
    return install(snapshot, written, edit -> advance(edit, inputs, merge, next, ended));
  }

  private boolean advance(
      Edit edit, List<Run> inputs, Tree.Merge merge, Tree.Merge next, boolean ended) {
    Tree tree = edit.base.tree(name);
    List<Tree.Merge> merges = new ArrayList<>(tree.merges());
    boolean isNew = merge.after().isEmpty();
    // An erase may have rewritten an input, or a rival merged it.
    if ((!tree.runs().containsAll(inputs) && log.host.keeps(Rule.MERGE_UNCHANGED_INPUTS))
        || (isNew ? !inputs.stream().allMatch(run -> isFree(tree, run)) : !merges.remove(merge))) {
      return false;
    }
    if (!ended) {
      merges.add(next);
    }
    edit.trees.put(name, new Tree(tree.runs(), merges, tree.drain()));
    if (ended) {
      edit.replace(name, inputs, List.of(new Run(next.first(), next.last(), true, next.output())));
      inputs.forEach(run -> edit.retire(name, run));
    }
    return true;
  }

  private List<FileRef> store(Snapshot snapshot, SortedFileWriter file) {
    if (file.isEmpty()) {
      return List.of();
    }
    SortedFileWriter.Sealed sealed = file.finish();
    FileRef ref =
        Spaces.isBound(name)
            ? log.files.name(FileRef.Place.BOUND, snapshot.txid(), sealed)
            : log.files.name(snapshot.txid(), sealed);
    snapshot.shelf(name).put(ref, sealed.bytes());
    return List.of(ref);
  }

  private boolean install(Snapshot snapshot, List<FileRef> written, Predicate<Edit> change) {
    boolean installed = log.follower.amend(written, change);
    if (!installed) {
      new Cleanup(log, snapshot).sweepAfterRefusal();
    }
    return installed;
  }
}
