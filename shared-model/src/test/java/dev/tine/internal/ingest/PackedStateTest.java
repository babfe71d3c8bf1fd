package dev.tine.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.Storage;
import dev.tine.internal.store.Cell;
import dev.tine.rig.Rig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedStateTest {
  @Test
  void aBatchWritesOneCellForManyKeys() {
    Rig rig = new Rig(Rig.wordCount(source -> source, Storage.packed(4_800)));

    rig.ingest(rig.next(IntStream.range(0, 4_800).mapToObj(i -> "w" + i).toList()));

    assertThat(rig.store.all(Cell.class)).hasSize(100);
    assertThat(rig.count("w0 w4799 w4800")).isEqualTo(2);
  }

  @Test
  void aStateAHundredTimesItsDeclaredSizeStaysExactThroughCrashes() {
    Rig rig = new Rig(Rig.wordCount(source -> source, Storage.packed(100)));
    SplittableRandom random = new SplittableRandom(3);
    Map<String, Long> expected = new HashMap<>();
    for (int round = 0; round < 12; round++) {
      List<String> words =
          random.ints(3_000, 0, 12_000).mapToObj(i -> "w".repeat(1 + i % 90) + i).toList();
      words.forEach(word -> expected.merge(word, 1L, Long::sum));
      List<Message> batch = rig.next(words);
      if (round % 2 == 0) {
        rig.dieBefore(Rig::isCommit, batch);
        rig.ingest(batch.subList(0, 1_000));
      }
      rig.ingest(batch);
    }

    Map<String, Long> exported =
        Rig.pages(cursor -> rig.queries.export("counts", cursor)).stream()
            .collect(Collectors.toMap(i -> i.get("key").asText(), i -> i.get("value").asLong()));
    assertThat(exported).hasSizeGreaterThan(10_000).isEqualTo(expected);
    List<String> some = expected.keySet().stream().limit(2_000).toList();
    JsonNode named = Rig.json(rig.queries.keys("counts", some));
    assertThat(some).allMatch(word -> named.get(word).asLong() == expected.get(word));
    assertThat(rig.store.all(Cell.class)).allMatch(cell -> cell.valueBytes() < 10_000);
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void aValueThatOutgrowsItsBucketMovesOutAndIsNeverSeenTwiceOrNotAtAll() {
    Rig rig =
        new Rig(
            topology ->
                topology
                    .newStream(Rig.STREAM, Decoders.text())
                    .groupBy(line -> line.substring(0, 1))
                    .persistentAggregate(
                        "log",
                        Aggregators.reducer("append", Codecs.text(), () -> "", String::concat),
                        Storage.packed(1)));
    rig.send("a1", "b1");
    String big = "a" + "x".repeat(5_000);
    // Between the export's read of the heads and of the bucket, "a" moves out and "b" changes.
    rig.store.beforeGet =
        keys -> {
          if (keys.get(0).partition().contains("#state#")) {
            rig.store.beforeGet = any -> {};
            rig.send(big);
            rig.send("b2");
          }
        };

    assertThat(Rig.pages(cursor -> rig.queries.export("log", cursor)))
        .map(item -> item.get("value").asText())
        .containsExactly("a1" + big, "b1");
    rig.send("a3");
    assertThat(rig.value("log", "a")).isEqualTo("\"a1" + big + "a3\"");
  }
}
