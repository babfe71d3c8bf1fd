package dev.tine.upgrade.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.ScannableStore;
import dev.tine.internal.store.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * Deletes the old data once the log is open. A function that was running may still add a cell, so a
 * second pass follows when none can be left. The old manifest says how far that has got, and goes
 * last. The fences stay.
 */
record Removal(OldManifest manifest, OldStores stores, long now) {
  private static final String PART = "removedPart";
  private static final String CURSOR = "removedUpTo";
  private static final String AGAIN_AT = "removeAgainAt";

  /** Longer than any invocation lasts. */
  private static final long MILLIS_BETWEEN_PASSES = Duration.ofMinutes(16).toMillis();

  private static final Set<String> TYPES =
      Set.of(OldItems.CELL, "intent", "queue", "hold", "receipt");
  private static final int FILES_AT_ONCE = 1_000;

  /** The epoch millisecond from which the second pass is due, if the first has ended. */
  static OptionalLong secondPass(OldManifest manifest) {
    Attributes progress = manifest.item().attributes();
    return progress.has(AGAIN_AT)
        ? OptionalLong.of(progress.number(AGAIN_AT))
        : OptionalLong.empty();
  }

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
    boolean ended = next.isEmpty() && part == parts.size() - 1;
    if (ended && secondPass(manifest).isPresent()) {
      manifest.forget(stores.home());
      return;
    }
    Attributes progress = manifest.copy();
    // The orders may name a subject who was being erased.
    progress.map().keySet().removeAll(Set.of(PART, CURSOR, "orders"));
    if (ended) {
      progress.with(AGAIN_AT, now + MILLIS_BETWEEN_PASSES);
    } else {
      progress.with(PART, next.isEmpty() ? part + 1 : part).with(CURSOR, next.orElse(Bytes.EMPTY));
    }
    manifest.replace(stores.home(), progress);
  }

  private static Optional<Bytes> items(
      ScannableStore store, Table table, String prefix, Bytes cursor) {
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
