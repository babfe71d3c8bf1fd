package dev.tine.internal.read;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every test holds for each way of keeping a state, with one batch folded and one in the tail. */
class RangesTest {
  enum Kept {
    RUNS,
    CELLS,
    IN_FILES,
    APART
  }

  record Key(String customer, long number) {}

  @ParameterizedTest
  @EnumSource
  void pagesGiveEachKeyOnceInOrderWhereverTheStoreCutsThem(Kept kept) {
    List<String> lines = IntStream.range(-1_100, 1_100).mapToObj(i -> "acme " + i).toList();
    Rig rig = twoBatches(kept, lines, lines);
    rig.send("acme2 1", "acm 1");
    rig.store.pageSize = 7;

    List<JsonNode> items =
        Rig.pages(c -> rig.queries.range("sums", List.of("acme"), null, null, c));

    assertThat(items).map(RangesTest::key).isEqualTo(lines);
    assertThat(items).allMatch(item -> item.get("value").asLong() == 2);
    assertThat(Rig.json(rig.queries.range("sums", List.of("acme"), null, null, null)).get("items"))
        .hasSize(Limits.PAGE_KEYS);
  }

  @ParameterizedTest
  @EnumSource
  void anExportGivesEachKeyOnceWithAllItsChanges(Kept kept) {
    List<String> lines = IntStream.range(0, 1_500).mapToObj(i -> "c" + i % 40 + " " + i).toList();
    Rig rig = twoBatches(kept, lines, lines);
    rig.dieBefore(Rig::isCommit, rig.next("c0 0", "uncommitted 1"));

    for (int pageSize : List.of(1, 3, 5_000)) {
      rig.store.pageSize = pageSize;
      List<JsonNode> items = Rig.pages(cursor -> rig.queries.export("sums", cursor));
      assertThat(items.stream().map(RangesTest::key).sorted())
          .isEqualTo(lines.stream().sorted().toList());
      assertThat(items).allMatch(item -> item.get("value").asLong() == 2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void fromIsInclusiveAndToIsNot(Kept kept) {
    Rig rig = twoBatches(kept, List.of("a 8", "a 9", "a 100"), List.of("a 10", "a 11"));

    assertThat(Rig.pages(c -> rig.queries.range("sums", List.of("a"), "9", "11", c)))
        .map(RangesTest::key)
        .containsExactly("a 9", "a 10");
    assertThat(Rig.pages(c -> rig.queries.range("sums", List.of("a"), "11", "9", c))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void topRanksOnWholeTotals(Kept kept) {
    Rig rig =
        twoBatches(
            kept,
            List.of("a 1", "a 1", "a 1", "a 2", "a 2"),
            List.of("a 3", "a 3", "a 3", "a 2", "a 2", "b 9"));

    assertThat(rig.queries.drpc("top", "a")).isEqualTo("[[2,4],[1,3]]");
  }

  @Test
  void whatIsNoKeyOrNoCursorIsABadRequest() {
    Rig rig = twoBatches(Kept.CELLS, List.of("a 1"), List.of("a 1"));
    String foreign = new Cursor("sums", "b#").encode();

    assertThat(rig.value("sums", "[\"a\", 1]")).isEqualTo("2");
    assertStops(() -> rig.value("sums", "a"), Kind.BAD_REQUEST, "[\"customer\",\"number\"]");
    assertStops(() -> rig.value("sums", "[\"a\",\"x\"]"), Kind.BAD_REQUEST, "'x'", "number");
    assertStops(
        () -> rig.queries.range("sums", List.of("a", "1", "2"), null, null, null),
        Kind.BAD_REQUEST,
        "parts");
    assertStops(
        () -> rig.queries.range("sums", List.of("a"), null, null, foreign),
        Kind.BAD_REQUEST,
        "cursor");
  }

  @Test
  void anyCursorGivesAPageOrIsRefused() {
    Rig rig = twoBatches(Kept.RUNS, List.of("a 1"), List.of("a 1"));
    SplittableRandom random = new SplittableRandom(5);
    for (int i = 0; i < 5_000; i++) {
      byte[] bytes = Base64.getUrlDecoder().decode(new Cursor("1@2@0", "a#a1#").encode());
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      String cursor =
          Base64.getUrlEncoder()
              .encodeToString(Arrays.copyOf(bytes, random.nextInt(bytes.length + 2)));
      try {
        assertThat(rig.queries.export("sums", cursor)).startsWith("{\"items\":");
      } catch (TineException e) {
        assertThat(e.kind()).isIn(Kind.BAD_REQUEST, Kind.CONFLICT);
      }
    }
  }

  private static String key(JsonNode item) {
    return item.at("/key/0").asText() + " " + item.at("/key/1").asText();
  }

  private static Rig twoBatches(Kept kept, List<String> first, List<String> second) {
    Rig rig =
        new Rig(
            topology -> {
              State<Key, Long> sums =
                  topology
                      .newStream(Rig.STREAM, Decoders.text())
                      .map(Rig::split)
                      .groupBy(
                          words -> new Key(words.get(0), Long.parseLong(words.get(1))), Key.class)
                      .persistentAggregate(
                          "sums",
                          Aggregators.count(),
                          kept == Kept.CELLS ? Storage.opaque() : Storage.runs());
              topology
                  .newDrpcStream("top")
                  .stateQuery(sums, (state, customer) -> state.top(2, Long::compare, customer))
                  .map(entry -> List.of(entry.key().number(), entry.value()));
            });
    if (kept == Kept.IN_FILES) {
      rig.bound.put("sums", new Backing.Files("s3", new MemoryFileStore()));
    } else if (kept == Kept.APART) {
      rig.bound.put("sums", new Backing.Cells("cassandra", new MemoryStore()));
    }
    rig.restart();
    rig.ingest(rig.next(first));
    rig.checkpoint();
    rig.store.after(
        Rig::isCommit,
        commit -> {
          throw new ScriptedStore.Death();
        });
    assertThatThrownBy(() -> rig.ingest(rig.next(second))).isInstanceOf(ScriptedStore.Death.class);
    rig.restart();
    return rig;
  }
}
