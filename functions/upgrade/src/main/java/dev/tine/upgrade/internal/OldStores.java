package dev.tine.upgrade.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MarkableStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.ScannableStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Stores;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the old release's generations among a deploy's stores.
 *
 * @param givenUp the states whose values may be left behind if they cannot be read
 */
record OldStores(OldManifest manifest, Stores stores, Set<String> givenUp) {

  OrderedStore home() {
    return stores.home();
  }

  /** Whether a generation is live and is not left behind. */
  boolean isCopied(OldGeneration generation) {
    return generation.equals(manifest.live().get(generation.state()))
        && !generation.isOutdated()
        && !(givenUp.contains(generation.state()) && whyUnreadable(generation).isPresent());
  }

  /** Why this deploy cannot read all of a generation, if it cannot. */
  Optional<String> whyUnreadable(OldGeneration generation) {
    if (generation.store().isEmpty()) {
      return Optional.empty();
    }
    try {
      if (generation.isInFiles()) {
        requireFiles(generation);
      } else {
        // This also reads the store's mark, which a store that has lost the state lacks.
        cells(generation).scan(Table.STATE, generation.cells(manifest.topology()), null, 1);
      }
      return Optional.empty();
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.CONFLICT) {
        throw e;
      }
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** The store of a generation's cells. It throws unless this deploy can list them. */
  ScannableStore cells(OldGeneration generation) {
    if (generation.store().isEmpty()) {
      return home();
    }
    Store store = ((Backing.Cells) backing(generation)).store();
    if (store instanceof MarkableStore markable) {
      store =
          markable.guarded(manifest.topology() + "/" + generation.name(), generation.trait("mark"));
    }
    if (store instanceof ScannableStore scannable) {
      return scannable;
    }
    throw conflict(
        "State '%s' is in %s, which cannot list its keys."
            .formatted(generation.state(), generation.store()));
  }

  /** The store of a generation's files. It throws unless this deploy has it. */
  FileStore files(OldGeneration generation) {
    return ((Backing.Files) backing(generation)).files();
  }

  /** The folder of one lane's files. */
  String folder(OldGeneration generation, int lane) {
    return String.join(
        "/", manifest.topology(), generation.name(), generation.trait("mark"), lane + "/");
  }

  /** The cells that list a generation's files, one for each lane that has any. */
  List<Item> fileLists(OldGeneration generation) {
    return home().all(Table.STATE, manifest.topology() + "#files#" + generation.name());
  }

  /** A lane may still be at work, so either of its last two lists will do. */
  private void requireFiles(OldGeneration generation) {
    FileStore files = files(generation);
    for (Item cell : fileLists(generation)) {
      Set<String> present = Set.copyOf(files.list(folder(generation, OldItems.lane(cell.key()))));
      Value before = OldItems.value(cell, true);
      if (!OldLayer.areAmong(OldItems.value(cell, false), present)
          && !(before == null ? isPending(cell) : OldLayer.areAmong(before, present))) {
        throw conflict(
            "Files of state '%s' are missing from %s. Bind it where it was, or restore them."
                .formatted(generation.state(), generation.store()));
      }
    }
  }

  private boolean isPending(Item cell) {
    ItemKey key = Fence.head(manifest.topology(), OldItems.lane(cell.key()));
    Item head = home().get(List.of(key)).get(key);
    return head == null || head.attributes().number("tx") < cell.attributes().number("tx");
  }

  private Backing backing(OldGeneration generation) {
    Backing backing = stores.bound().get(generation.state());
    if (backing == null || !backing.kind().equals(generation.store())) {
      throw conflict(
          "State '%s' is stored in %s. Declare it and bind it there, at least for the upgrade."
              .formatted(generation.state(), generation.store()));
    }
    return backing;
  }

  private static TineException conflict(String message) {
    return new TineException(TineException.Kind.CONFLICT, message);
  }
}
