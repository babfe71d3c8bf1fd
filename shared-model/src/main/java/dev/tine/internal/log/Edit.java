package dev.tine.internal.log;

import dev.tine.internal.runs.FileRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The next manifest, while it is being worked out. */
final class Edit {
  final Manifest base;
  final SortedMap<String, Tree> trees;
  final List<Garbage.Retired> retired;
  final List<Garbage.Archive> archives;
  long id;
  String closed;
  long folded;
  long foldedBytes;
  long purges;
  Garbage.Fence fence;
  Sweep sweep;

  private final long retiredUntil;

  /** Takes the epoch millisecond until which the runs that it replaces must stay. */
  Edit(Manifest base, long retiredUntil) {
    this.base = base;
    this.retiredUntil = retiredUntil;
    trees = new TreeMap<>(base.trees());
    retired = new ArrayList<>(base.garbage().retired());
    archives = new ArrayList<>(base.garbage().archives());
    id = base.id();
    closed = base.closed();
    folded = base.folded();
    foldedBytes = base.foldedBytes();
    purges = base.purges();
    fence = base.garbage().fence();
    sweep = base.garbage().sweep();
  }

  void retire(String tree, Run run) {
    retired.add(new Garbage.Retired(tree, run, retiredUntil));
  }

  /** Puts runs in the place of some others, and gives up every merge of those. */
  void replace(String name, List<Run> old, List<Run> replacement) {
    Tree tree = trees.getOrDefault(name, Tree.EMPTY);
    List<Run> runs = new ArrayList<>(tree.runs());
    runs.removeAll(old);
    runs.addAll(replacement);
    runs.sort(Comparator.comparingLong(Run::first));
    List<Tree.Merge> merges = new ArrayList<>();
    for (Tree.Merge merge : tree.merges()) {
      if (old.stream().anyMatch(merge::covers)) {
        retire(name, Run.garbage(merge.output()));
      } else {
        merges.add(merge);
      }
    }
    trees.put(name, new Tree(runs, merges, tree.drain()));
  }

  Manifest result(Optional<FileRef> body) {
    Garbage garbage = new Garbage(List.copyOf(retired), List.copyOf(archives), fence, sweep);
    return new Manifest(
        base.version() + 1, id, closed, folded, foldedBytes, purges, trees, garbage, body);
  }
}
