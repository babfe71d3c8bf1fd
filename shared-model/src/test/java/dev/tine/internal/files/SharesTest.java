package dev.tine.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tine.internal.keys.KeyText;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sorting, indexing and merging work on eight bytes at a time, and must agree with a plain map. */
class SharesTest {
  /** Few pieces, so that many keys share their first 8, 16 or more bytes. */
  private static final List<String> PIECES =
      List.of("a", "b", "\0", "é", "\uffff", "😀", "1234567", "12345678", "customer-000000");

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 3", "3, 40", "7, 255", "5, 257", "16, 2000", "1, 66000"})
  void layersReadAsOneSortedMap(int layers, int keysInEach) {
    Random random = new Random(keysInEach);
    NavigableMap<String, Value> expected = new TreeMap<>(ItemKey::compare);
    List<SortedFile> files = new ArrayList<>();
    Set<String> asked = keys(random, keysInEach);
    for (int layer = 0; layer < layers; layer++) {
      List<Entry> entries = new ArrayList<>();
      for (String key : keys(random, keysInEach)) {
        Entry entry = new Entry(key);
        entry.set(random.nextInt(5) == 0 ? null : Value.binary((key + layer).getBytes(UTF_8)));
        expected.compute(key, (same, before) -> entry.value());
        entries.add(entry);
        asked.add(key);
      }
      files.add(SortedFile.of(entries));
    }
    Shares shares = new Shares(files);

    List<Entry> filled = asked.stream().map(Entry::new).toList();
    shares.fill(filled, value -> {});
    List<Value> values = asked.stream().map(expected::get).toList();
    assertThat(filled.stream().map(Entry::value).toList()).isEqualTo(values);
    assertThat(asked.stream().map(shares::get).toList()).isEqualTo(values);
    for (String from : List.of("", "a", asked.iterator().next(), "😀😀")) {
      List<Map.Entry<String, Value>> seen = new ArrayList<>();
      shares.visit(from, (key, value) -> seen.add(Map.entry(key, value)));
      assertThat(seen).isEqualTo(List.copyOf(expected.tailMap(from).entrySet()));
    }
  }

  @Test
  void aKeyThatComesTwiceIsRefused() {
    List<Entry> twice = List.of(new Entry("customer#"), new Entry("a#"), new Entry("customer#"));

    assertThatIllegalStateException().isThrownBy(() -> SortedFile.of(twice));
  }

  private static Set<String> keys(Random random, int count) {
    Set<String> keys = new LinkedHashSet<>();
    while (keys.size() < count) {
      StringBuilder text = new StringBuilder();
      for (int left = random.nextInt(8); left > 0; left--) {
        text.append(PIECES.get(random.nextInt(PIECES.size())));
      }
      keys.add(KeyText.part(text.toString()));
    }
    return keys;
  }
}
