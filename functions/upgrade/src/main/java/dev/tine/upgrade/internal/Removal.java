package dev.tine.upgrade.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Deletes the old data once the log is open. The old manifest says how far that has got, and goes
 * last. The fences stay, for an old function that wakes up late.
 */
record Removal(OldManifest manifest, OldStores stores) {
  private static final String PART = "removedPart";
  private static final String CURSOR = "removedUpTo";
  private static final Set<String> TYPES =
      Set.of(OldItems.CELL, "intent", "queue", "hold", "receipt");
  private static final int FILES_AT_ONCE = 1_000;

  /** Deletes one page. Anyone may do so, and more than once. */
  void step() {
    List<Function<Bytes, Optional<Bytes>>> parts = new ArrayList<>();
    for (Table table : Table.values()) {
      parts.add(cursor -> items(stores.home(), table, manifest.topology() + "#", cursor));
    }
    for (OldGeneration generation : manifest.generations().values()) {
      if (!generation.store().isEmpty()) {
        parts.add(cursor -> bound(generation, cursor));
      }
    }
    int part = manifest.item().attributes().count(PART);
    Optional<Bytes> next = parts.get(part).apply(manifest.item().attributes().bytes(CURSOR));
    if (next.isEmpty() && part == parts.size() - 1) {
      manifest.forget(stores.home());
      return;
    }
    Attributes progress = manifest.copy();
    progress.map().remove(CURSOR);
    progress.with(PART, next.isEmpty() ? part + 1 : part).with(CURSOR, next.orElse(Bytes.EMPTY));
    manifest.replace(stores.home(), progress);
  }

  private static Optional<Bytes> items(
      OrderedStore store, Table table, String prefix, Bytes cursor) {
    OrderedStore.Page page = Scan.after(store, table, prefix, cursor);
    store.delete(
        page.items().stream()
            .filter(item -> TYPES.contains(OldItems.type(item)))
            .map(Item::key)
            .toList());
    return Scan.next(page);
  }

  private Optional<Bytes> bound(OldGeneration generation, Bytes cursor) {
    try {
      return generation.isInFiles()
          ? files(generation)
          : items(
              stores.cells(generation), Table.STATE, generation.cells(manifest.topology()), cursor);
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.CONFLICT) {
        throw e;
      }
      // This deploy lacks its store, or that cannot list it or has lost it.
      return Optional.empty();
    }
  }

  private Optional<Bytes> files(OldGeneration generation) {
    FileStore files = stores.files(generation);
    for (int lane = 0; lane < manifest.lanes(); lane++) {
      List<String> names = files.list(stores.folder(generation, lane));
      if (!names.isEmpty()) {
        files.delete(names.subList(0, Math.min(names.size(), FILES_AT_ONCE)));
      }
      if (names.size() > FILES_AT_ONCE) {
        return Optional.of(Bytes.EMPTY);
      }
    }
    return Optional.empty();
  }
}
