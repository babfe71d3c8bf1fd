package dev.tine.internal.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergedBlocksTest {
  private static final List<String> PARTS =
      List.of("\0", "a", "\u00fe", "2026-03-01T", "seventh", "x".repeat(70));

  /** The keys are of all lengths, share long starts, and end inside each other. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 7, 8, 33})
  void aKeyHasTheChangesOfAllLayersInTheirOrderAndIsStoredAsIfDecoded(int layers) {
    Random random = new Random(layers);
    Shelf shelf = new Shelf(300);
    SortedMap<String, List<Change>> right = new TreeMap<>();
    List<FileRef> files = new ArrayList<>();
    for (int layer = 0; layer < layers; layer++) {
      SortedSet<String> keys = new TreeSet<>();
      for (int left = 1 + random.nextInt(200); left > 0; left--) {
        keys.add(key(random));
      }
      List<Row> rows = new ArrayList<>();
      for (String key : keys) {
        List<Change> changes = new ArrayList<>();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
          Change own = change(random);
          long txid = txidOf(layer) == 0 ? own.txid() : txidOf(layer);
          changes.add(own);
          right
              .computeIfAbsent(key, same -> new ArrayList<>())
              .add(new Change(txid, own.kind(), own.value(), own.expires()));
        }
        rows.add(new Row(key, changes));
      }
      files.add(shelf.write(rows));
    }

    for (int trial = 0; trial < 10; trial++) {
      String from = key(random);
      Span span = trial == 0 ? Span.ALL : new Span(from, from + key(random).substring(2) + "b");
      List<Slices> sources = new ArrayList<>();
      files.forEach(ref -> sources.add(shelf.open(ref).slices(span, 500, txidOf(sources.size()))));
      List<Row> expected = new ArrayList<>();
      right.subMap(span.from(), span.to()).forEach((key, all) -> expected.add(new Row(key, all)));

      List<Row> found = new MergedBlocks(sources).take(Integer.MAX_VALUE);

      assertThat(found).isEqualTo(expected);
      if (!found.isEmpty()) {
        assertThat(shelf.bytes(shelf.write(found))).isEqualTo(shelf.bytes(shelf.write(expected)));
      }
    }
  }

  /** Runs and segments take turns. */
  private static long txidOf(int layer) {
    return layer % 2 * (1L << layer);
  }

  private static String key(Random random) {
    StringBuilder key = new StringBuilder("s#");
    for (int parts = random.nextInt(5); parts > 0; parts--) {
      key.append(PARTS.get(random.nextInt(PARTS.size())));
    }
    return key.toString();
  }

  private static Change change(Random random) {
    Change.Kind kind = List.of(Change.Kind.values()).get(random.nextInt(3));
    return new Change(
        random.nextInt(1_000),
        kind,
        kind == Change.Kind.DELETE ? null : Value.binary(new byte[random.nextInt(140)]),
        random.nextBoolean() ? Item.NEVER : 1 + random.nextInt(1 << 30));
  }
}
