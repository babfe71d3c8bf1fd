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
import java.util.stream.Stream;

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
    if (due(known).isEmpty() && !hasHalfExpired(known)) {
      return false;
    }
    return log.read(
        snapshot -> {
          Tree tree = snapshot.head().manifest().tree(name);
          return due(tree)
              .map(merge -> step(snapshot, merge))
              .or(
                  () ->
                      lists(snapshot)
                          .find(freeFiles(tree), this::isHalfExpired)
                          .map(path -> rewrite(snapshot, path)))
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
                  && lists(snapshot)
                      .find(runs.get(0).files(), file -> file.isList() || file.stamp() < txid)
                      .isEmpty())) {
            return true;
          }
          step(snapshot, tree.merges().isEmpty() ? mergeOf(runs) : tree.merges().get(0));
          return false;
        });
  }

  /** Replaces a file with one that lacks its doomed and expired keys. */
  boolean rewrite(Snapshot snapshot, FileLists.Path old) {
    Folding folding = new Folding(snapshot, log.host.now());
    SortedFileWriter file = new SortedFileWriter(log.tuning.blockBytes());
    Rows rows = snapshot.shelf(name).open(old.file()).rows(Span.ALL);
    for (Row row = rows.next(); row != null; row = rows.next()) {
      folding.add(row, Folding.Depth.FILTER, file);
    }
    List<FileRef> written = new ArrayList<>(store(snapshot, file));
    List<FileRef> top = lists(snapshot).replace(old, List.copyOf(written), written);
    List<FileRef> replaced =
        Stream.concat(old.lists().stream(), Stream.of(old.file())).map(FileRef::alone).toList();
    return log.follower.amend(
        written,
        edit -> {
          for (Run run : edit.base.tree(name).runs()) {
            if (run.files().contains(old.top())) {
              List<FileRef> files = FileLists.with(run.files(), old.top(), top);
              edit.replace(
                  name,
                  List.of(run),
                  List.of(new Run(run.first(), run.last(), run.merged(), files)));
              edit.retire(name, Run.garbage(replaced));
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
        // Where merging saves no room, an older run waits for enough of its own size.
        if (sum > 0
            && bytes
                > (Spaces.onlyGrows(name)
                    ? log.tuning.fanIn() * sum / (end - start)
                    : sum + sum / 4)) {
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

  private boolean hasHalfExpired(Tree tree) {
    return freeFiles(tree).stream().anyMatch(this::isHalfExpired);
  }

  private boolean isHalfExpired(FileRef file) {
    long time = file.shape().halfExpired();
    return time != Item.NEVER && time <= log.host.now() / 1000;
  }

  private FileLists lists(Snapshot snapshot) {
    return new FileLists(log, snapshot, name);
  }

  private static List<FileRef> freeFiles(Tree tree) {
    return tree.runs().stream()
        .filter(run -> isFree(tree, run))
        .flatMap(run -> run.files().stream())
        .toList();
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
    List<FileRef> written = new ArrayList<>(store(snapshot, file));
    boolean ended = row == null;
    List<FileRef> output =
        lists(snapshot)
            .gather(Stream.concat(merge.output().stream(), written.stream()).toList(), written);
    // A list costs a reader a round trip, which a state of modest size is spared.
    if (ended && (Spaces.onlyGrows(name) || output.stream().anyMatch(FileRef::isList))) {
      output = lists(snapshot).store(output, written);
    }
    long now = log.host.now();
    long lease = now < deadline ? now + LEASE_MILLIS : 0;
    Tree.Merge next = new Tree.Merge(merge.first(), merge.last(), output, after, lease);
    held = Optional.of(next);
    return log.follower.amend(written, edit -> advance(edit, inputs, merge, next, ended));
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
}
