package dev.tine.internal.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeBufferTest {
  /** The keys share long starts, repeat, end inside each other, and have the extreme bytes. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 15, 16, 17, 256, 5_000})
  void itsFileHasEachKeyOnceAndInOrderWithItsChangesAsTheyCame(int count) {
    Random random = new Random(count);
    ChangeBuffer buffer = new ChangeBuffer();
    SortedMap<String, List<Change>> right = new TreeMap<>();
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      StringBuilder text = new StringBuilder("s#");
      for (int parts = random.nextInt(6); parts > 0; parts--) {
        text.append(List.of("\0", "a", "\u00fe", "2026-03-01T", "gone").get(random.nextInt(5)));
      }
      String key = text.toString();
      Change change =
          i % 5 == 0
              ? new Change(0, Change.Kind.DELETE, null, Item.NEVER)
              : new Change(0, Change.Kind.MERGE, Value.binary(new byte[] {(byte) i}), Item.NEVER);
      buffer.add(key, change);
      keys.add(key);
      if (i % 5 == 0 || !key.endsWith("gone")) {
        right.computeIfAbsent(key, same -> new ArrayList<>()).add(change);
      }
    }
    assertThat(Keys.sorted(keys)).containsExactlyElementsOf(new TreeSet<>(keys));
    SortedFileWriter writer = new SortedFileWriter(200);

    assertThat(buffer.writeTo(writer, key -> key.endsWith("gone")))
        .containsExactlyElementsOf(right.keySet());

    SortedFileWriter expected = new SortedFileWriter(200);
    right.forEach((key, changes) -> expected.add(new Row(key, changes), Item.NEVER));
    assertThat(writer.finish()).isEqualTo(expected.finish());
  }
}
