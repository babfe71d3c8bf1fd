package dev.tine.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each pair of a kind of source and a kind of state, under a replay that is cut differently. */
class MatrixTest {
  @ParameterizedTest(name = "{0} state")
  @ValueSource(strings = {"runs", "opaque", "transactional", "non-transactional"})
  void everyStateCountsExactlyOnceFromASourceThatKnowsItsRecords(String state) {
    for (String source : List.of("opaque", "transactional")) {
      for (int writes = 0; writes < 8; writes++) {
        assertThat(countsAfterDyingAt(writes, source, state)).containsOnly(1L);
      }
    }
  }

  @ParameterizedTest(name = "{0} state")
  @ValueSource(strings = {"runs", "opaque", "transactional", "non-transactional"})
  void aNonTransactionalSourceCountsAtLeastOnce(String state) {
    assertThat(
            IntStream.range(0, 8)
                .mapToObj(writes -> countsAfterDyingAt(writes, "non-transactional", state))
                .flatMap(List::stream))
        .containsOnly(1L, 2L);
  }

  /** The first delivery dies after so many writes, or else its acknowledgement is lost. */
  private static List<Long> countsAfterDyingAt(int writes, String source, String state) {
    Rig rig = rig(source, state);
    rig.send("first");
    List<Message> batch = rig.next("cat", "dog", "bird");
    int[] left = {writes};
    rig.store.before(
        item -> left[0]-- == 0,
        put -> {
          throw new ScriptedStore.Death();
        });
    try {
      rig.ingest(batch);
    } catch (ScriptedStore.Death expected) {
      rig.restart();
    }
    rig.store.beforePut = put -> {};
    rig.ingest(batch.subList(0, 1));
    rig.ingest(batch.subList(1, 3));
    rig.checkpoint();
    return List.of(rig.count("cat"), rig.count("dog"), rig.count("bird"));
  }

  private static Rig rig(String source, String state) {
    Map<String, UnaryOperator<Source<String>>> sources =
        Map.of(
            "non-transactional", Source::nonTransactional,
            "transactional", Source::transactional,
            "opaque", stream -> stream);
    Map<String, Storage> states =
        Map.of(
            "non-transactional",
            Storage.nonTransactional(),
            "transactional",
            Storage.transactional(),
            "opaque",
            Storage.opaque(),
            "runs",
            Storage.runs());
    return new Rig(Rig.wordCount(sources.get(source), states.get(state)));
  }
}
