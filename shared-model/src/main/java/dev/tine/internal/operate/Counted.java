package dev.tine.internal.operate;

import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.records.Applied;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Value;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A record of the history, as one generation has counted it.
 *
 * @param fingerprint what it has added there, or nothing if the generation lacks it
 * @param refreshed the values that a rebuild with fresh lookups has put in the place of those that
 *     the record saw. They hold for every later cancel and rebuild of that state.
 */
record Counted(
    Row row, Applied applied, OptionalInt fingerprint, Map<String, List<Value>> refreshed) {
  /** The records at some rows. {@code read} fetches what rebuilds have noted of them. */
  static List<Counted> in(
      Generation generation, List<Row> rows, Function<List<String>, Map<String, Row>> read) {
    Map<String, Row> notes =
        read.apply(rows.stream().map(row -> Applied.replayedKey(generation, row.key())).toList());
    return rows.stream()
        .map(row -> of(generation, row, notes.get(Applied.replayedKey(generation, row.key()))))
        .toList();
  }

  private static Counted of(Generation generation, Row row, @Nullable Row note) {
    Applied applied = Applied.in(row);
    if (note != null) {
      return new Counted(
          row, applied, OptionalInt.of(Applied.replayedIn(note)), Applied.refreshedIn(note));
    }
    Integer own = applied.fingerprints().get(generation.id());
    return new Counted(
        row, applied, own == null ? OptionalInt.empty() : OptionalInt.of(own), Map.of());
  }

  /** The value of a lookup that holds for it, if one is recorded. */
  @Nullable List<Value> lookup(String name) {
    return refreshed.containsKey(name) ? refreshed.get(name) : applied.lookups().get(name);
  }

  /** The name that this deploy has for its stream. */
  String stream(Work work) {
    return work.plan().streamStoredAs(applied.stream());
  }
}
