package dev.tine.internal.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.store.ItemKey;
import dev.tine.rig.Rig;
import dev.tine.rig.Seeded;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class LayersTest {
  private final Seeded any = new Seeded(2);
  private final Shelf shelf = new Shelf(60);

  @Test
  void aKeyHasItsChangesOfAllRunsOldestFirstByNameAndInAScan() {
    Map<String, List<Change>> expected = new TreeMap<>();
    List<List<FileRef>> runs = new ArrayList<>();
    for (int txid = 1; txid <= 6; txid++) {
      Map<String, Row> rows = new TreeMap<>();
      for (int i = 0; i < 200; i++) {
        String key = Keys.of("s", any.text());
        rows.put(key, Shelf.put(key, txid, any.text()));
      }
      rows.forEach(
          (key, row) -> expected.computeIfAbsent(key, same -> new ArrayList<>()).add(row.last()));
      List<Row> sorted = List.copyOf(rows.values());
      runs.add(
          List.of(
              shelf.write(sorted.subList(0, 10 * txid)),
              shelf.write(sorted.subList(10 * txid, sorted.size()))));
    }
    Set<String> wanted = new TreeSet<>(expected.keySet());
    wanted.addAll(List.of("a#", "s#absent", "z#"));

    assertThat(shelf.layers(runs).get(List.copyOf(wanted))).isEqualTo(expected);
    assertThat(shelf.layers(runs).scan(Span.ALL).take(2_000))
        .isEqualTo(
            expected.entrySet().stream()
                .map(one -> new Row(one.getKey(), one.getValue()))
                .toList());
  }

  @Test
  void aFileThatCannotHaveAKeyIsNotOpened() {
    Layers layers =
        shelf.layers(
            List.of(
                List.of(shelf.write(List.of(Shelf.put("s#b", 1, ""), Shelf.put("s#c", 1, ""))))));

    assertThat(layers.get(List.of("s#a", "s#d"))).isEmpty();
    assertThat(layers.scan(new Span("s#a", "s#b")).next()).isNull();
    assertThat(shelf.requests).isZero();
  }

  @Test
  void aSegmentsChangesTakeTheTxidAtWhichItCommitted() {
    FileRef file = shelf.write(List.of(Shelf.put("s#a", 0, "")));
    Layers layers =
        new Layers(Rig.wordCount(), List.of(new Layers.Layer(List.of(file), shelf::open, 7)));

    assertThat(layers.scan(Span.ALL).next()).isEqualTo(Shelf.put("s#a", 7, ""));
  }

  @Test
  void keysSortAsTheStoresSortTheirTextsAndGiveThemBack() {
    for (int i = 0; i < 2_000; i++) {
      String left = any.text();
      String right = any.text();
      String key = Keys.of("s", left);

      assertThat(Keys.text(key)).isEqualTo(left);
      assertThat(Integer.signum(key.compareTo(Keys.of("s", right))))
          .isEqualTo(Integer.signum(ItemKey.compare(left, right)));
      assertThat(Span.of("s", right).overlaps(key, key)).isEqualTo(left.startsWith(right));
    }
  }
}
