package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far checkpoints have written to a store, as that store itself says. The manifest says it too,
 * so a store that was restored to another time than the table shows.
 *
 * @param begun written after the manifest's, and before any cell of a later txid
 * @param done written after those cells, and before the manifest's
 */
record Mark(long version, long begun, long done) {
  static Mark of(@Nullable Item item) {
    return item == null
        ? new Mark(Store.Put.ABSENT, 0, 0)
        : ItemFormat.parse(
            item, in -> new Mark(item.version(), in.number("begun"), in.number("done")));
  }

  /** Throws unless a mark that was read after a manifest agrees with it. */
  void require(Log log, CellStore cells, String space, Manifest manifest) {
    Tree.Drain drain = manifest.tree(space).drain();
    if (done < drain.done() && log.host.keeps(Rule.STORE_MATCHES_LOG)) {
      throw restored(cells, "ends at txid %s, and should have %s".formatted(done, drain.done()));
    }
    if (begun > drain.begun()) {
      Manifest latest = log.follower.load();
      long allowed = latest.tree(space).drain().begun();
      if (!latest.trees().containsKey(space) && log.read(now -> now.bases().isCleared(space))) {
        throw Stale.overtaken();
      }
      if (begun > allowed) {
        throw restored(cells, "has txid %s, and should end at %s".formatted(begun, allowed));
      }
    }
  }

  /** Raises the stored mark to at least these txids. */
  static void raise(CellStore cells, Mark known, long begun, long done) {
    for (Mark mark = known; mark.begun < begun || mark.done < done; ) {
      Attributes next =
          new Attributes()
              .with("begun", Math.max(mark.begun, begun))
              .with("done", Math.max(mark.done, done));
      Item item = new Item(cells.mark(), mark.version + 1, next);
      if (cells.store().put(List.of(new Store.Put(item, mark.version))).isEmpty()) {
        return;
      }
      mark = read(cells);
    }
  }

  static Mark read(CellStore cells) {
    return of(cells.store().get(List.of(cells.mark())).get(cells.mark()));
  }

  private static TineException restored(CellStore cells, String difference) {
    return new TineException(
        TineException.Kind.CONFLICT,
        ("The store of %s %s. It has been emptied, or restored to another time than the state table."
                + " Restore them to one time, or rebuild the state from its history.")
            .formatted(cells.label(), difference));
  }
}
