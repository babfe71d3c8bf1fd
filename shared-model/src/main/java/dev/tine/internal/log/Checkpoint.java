package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.runs.FileRef;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Layers;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.SortedFileWriter;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Folds the tail into a new run for each tree. Anyone may do it, and the first to end counts. */
final class Checkpoint {
  /** Clean-up waits this long before it takes a file that is not listed for a dead writer's. */
  private static final long SLOW_WRITER_MILLIS = 5 * 60_000;

  private record Output(String tree, SortedFileWriter.Sealed content) {}

  private final Log log;
  private final Snapshot snapshot;
  private final Consumer<RuntimeException> trouble;
  private final List<Output> outputs = new ArrayList<>();

  Checkpoint(Log log, Snapshot snapshot, Consumer<RuntimeException> trouble) {
    this.log = log;
    this.snapshot = snapshot;
    this.trouble = trouble;
  }

  void run() {
    Head head = snapshot.head();
    if (head.tail().isEmpty()) {
      return;
    }
    sort(head);
    List<FileRef> files = store();
    // Rule.RUNS_BEFORE_MANIFEST
    log.follower.amend(files, edit -> install(edit, head, files));
  }

  private void sort(Head head) {
    List<Layers.Layer> layers = new ArrayList<>();
    for (Entry entry : head.tail()) {
      for (Segment segment : entry.segments()) {
        if (segment.file().isPresent()) {
          layers.add(log.files.layer(head.manifest().id(), segment, entry.txid()));
        }
      }
    }
    Folding folding = new Folding(snapshot, log.host.now());
    Rows rows = new Layers(log.host, layers).scan(Span.ALL);
    for (Row row = rows.next(); row != null; ) {
      String tree = Spaces.tree(Keys.space(row.key()));
      String prefix = tree.length() == 1 ? tree : Keys.of(tree, "");
      Folding.Depth depth = Spaces.keepsPast(tree) ? Folding.Depth.FILTER : Folding.Depth.COMBINE;
      SortedFileWriter file = new SortedFileWriter(log.tuning.blockBytes());
      do {
        folding.add(row, depth, file);
        row = rows.next();
      } while (row != null && row.key().startsWith(prefix) && file.size() < log.tuning.fileBytes());
      if (!file.isEmpty()) {
        outputs.add(new Output(tree, file.finish()));
      }
    }
  }

  private List<FileRef> store() {
    // Names are drawn in order, so that a simulation can repeat them.
    FileRef[] files =
        outputs.stream()
            .map(one -> log.files.name(snapshot.txid(), one.content()))
            .toArray(FileRef[]::new);
    List<RuntimeException> failures = Collections.synchronizedList(new ArrayList<>());
    log.host.parallel(
        files.length,
        i -> {
          Output output = outputs.get(i);
          Files.Shelf shelf = snapshot.shelf(output.tree());
          if (Spaces.isBound(output.tree())) {
            // A put that fails may land. Under the name of the run that is listed, no sweep would
            // take it.
            FileRef bound =
                new FileRef(
                    FileRef.Place.BOUND, files[i].stamp(), ~files[i].id(), files[i].shape());
            try {
              shelf.put(bound, output.content().bytes());
              files[i] = bound;
              return;
            } catch (StoreException | TineException e) {
              // The run waits in the stack's own store, so that no other state is held up.
              failures.add(e);
            }
          }
          shelf.put(files[i], output.content().bytes());
        });
    failures.forEach(trouble);
    return List.of(files);
  }

  private boolean install(Edit edit, Head head, List<FileRef> files) {
    long from =
        log.host.keeps(Rule.FOLD_ONCE)
            ? head.manifest().folded()
            : Math.min(edit.folded, head.txid() - 1);
    if (edit.base.id() != head.manifest().id() || edit.folded != from) {
      return false;
    }
    Map<String, List<FileRef>> byTree = new TreeMap<>();
    for (int i = 0; i < files.size(); i++) {
      byTree.computeIfAbsent(outputs.get(i).tree(), tree -> new ArrayList<>()).add(files.get(i));
    }
    byTree.forEach(
        (tree, some) -> {
          Run run = new Run(edit.base.tree(tree).end() + 1, head.txid(), false, some);
          edit.replace(tree, List.of(), List.of(run));
        });
    edit.folded = head.txid();
    edit.foldedBytes = head.totalBytes();
    long now = log.host.now();
    if (now >= edit.fence.nextAt()) {
      // Every segment with a lower stamp has been folded by now, or can never commit.
      long next = Math.max(0, head.txid() - log.tuning.lag());
      edit.fence =
          new Garbage.Fence(
              Math.max(edit.fence.stamp(), edit.fence.next()),
              next - next % log.tuning.folderTxids(),
              now + Math.min(SLOW_WRITER_MILLIS, log.tuning.graceMillis()));
    }
    return true;
  }
}
