package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.runs.Change;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.SortedFileWriter;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides what is kept of a row when it is written to a run. */
final class Folding {
  private final Snapshot snapshot;
  private final Bases bases;

  private final long now;

  // Rows come in order, so what is known of their space is kept.
  private String prefix = "#";
  private String space = "";
  private boolean known;
  private Optional<Bases.Merger> merger = Optional.empty();

  /** How much may be done to a row. */
  enum Depth {
    /** Only keys that are doomed or have expired go. Each change keeps its txid. */
    FILTER,
    /** Changes are combined too. */
    COMBINE,
    /** There is no older run, so tombstones go too. */
    BOTTOM
  }

  Folding(Snapshot snapshot, long nowMillis) {
    this.bases = snapshot.bases();
    this.snapshot = snapshot;
    this.now = nowMillis / 1000;
  }

  /** Adds what is kept of a row to a file. */
  void add(Row row, Depth depth, SortedFileWriter file) {
    if (!row.key().startsWith(prefix)) {
      space = Keys.space(row.key());
      prefix = Keys.of(space, "");
      known = bases.knows(space);
      merger = bases.merger(space);
    }
    if (!known) {
      return;
    }
    if (Spaces.isCells(space)) {
      // A cell may be at any txid, so changes stay apart. A doomed key's still reach its cell.
      Row pending = snapshot.head().manifest().tree(space).drain().pending(row);
      if (!pending.changes().isEmpty()) {
        file.add(pending, Item.NEVER);
      }
      return;
    }
    long expires =
        Math.max(
            row.last().expires(), merger.isEmpty() ? Item.NEVER : merger.get().expires(row.key()));
    if ((bases.isDoomed(row.key()) && snapshot.keeps(Rule.PURGE_DOOMED))
        || (expires != Item.NEVER && expires <= now)) {
      return;
    }
    if ((depth != Depth.BOTTOM && snapshot.keeps(Rule.TOMBSTONE_UNTIL_BOTTOM))
        || row.last().kind() != Change.Kind.DELETE) {
      file.add(depth == Depth.FILTER || row.changes().size() == 1 ? row : combined(row), expires);
    }
  }

  /** Values that cannot be combined, as after an overflow, stay apart. */
  private Row combined(Row row) {
    Change last = row.last();
    if (last.kind() != Change.Kind.MERGE) {
      return new Row(row.key(), List.of(last));
    }
    List<Value> values = row.values();
    if (values.size() > 1 && merger.isPresent()) {
      values = merger.get().merge(values);
      values = snapshot.keeps(Rule.UNCOMBINED_CHANGES_STAY) ? values : values.subList(0, 1);
    }
    boolean replaces = row.inEffect().get(0).kind() != Change.Kind.MERGE;
    List<Change> changes = new ArrayList<>(values.size());
    for (Value value : values) {
      Change.Kind kind = replaces && changes.isEmpty() ? Change.Kind.PUT : Change.Kind.MERGE;
      changes.add(new Change(last.txid(), kind, value, last.expires()));
    }
    return new Row(row.key(), changes);
  }
}
