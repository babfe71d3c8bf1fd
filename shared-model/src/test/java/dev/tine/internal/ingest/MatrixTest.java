package dev.tine.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Receipt;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each pair of a kind of source and a kind of state, under a replay that is cut differently. */
class MatrixTest {
  @ParameterizedTest(name = "{0} source, {1} state")
  @CsvSource({"transactional, transactional", "transactional, opaque", "opaque, opaque"})
  void countsExactlyOnce(String source, String state) {
    for (int writes = 0; writes < 8; writes++) {
      assertThat(countsAfterDyingAt(writes, source, state)).containsOnly(1L);
    }
  }

  @ParameterizedTest(name = "{0} source, {1} state")
  @CsvSource({
    "non-transactional, non-transactional",
    "non-transactional, opaque",
    "transactional, non-transactional",
    "opaque, non-transactional"
  })
  void countsAtLeastOnce(String source, String state) {
    for (int writes = 0; writes < 8; writes++) {
      assertThat(countsAfterDyingAt(writes, source, state)).allMatch(count -> count >= 1);
    }
  }

  @ParameterizedTest(name = "{0} source, {1} state")
  @CsvSource({"non-transactional, opaque", "opaque, non-transactional"})
  void aNonTransactionalSideCanCountTwice(String source, String state) {
    assertThat(IntStream.range(0, 8).mapToObj(writes -> countsAfterDyingAt(writes, source, state)))
        .anyMatch(counts -> counts.contains(2L));
  }

  @ParameterizedTest(name = "{0} source")
  @ValueSource(strings = {"non-transactional", "opaque"})
  void transactionalStateIsRefusedWithTheReason(String source) {
    assertThatThrownBy(() -> rig(source, "transactional"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("'counts' is transactional", "is " + source, "would skip");
  }

  @Test
  void aNonTransactionalSourceWritesNoReceipts() {
    Rig rig = rig("non-transactional", "opaque");
    rig.ingest(Rig.queued("m", "dog"));

    assertThat(rig.store.all(Receipt.class)).isEmpty();
    assertThat(rig.count("dog")).isEqualTo(1);
  }

  @Test
  void aSealedBatchIsFinishedWithoutItsRecordsOrUserCode() {
    Rig rig = rig("transactional", "transactional");
    rig.dieBefore(Rig.cellOf("dog"), rig.next("cat", "dog", "boom"));

    Outcome next = rig.send("bird");

    assertThat(next.commits().get(0).txid()).isEqualTo(2);
    assertThat(rig.count("cat dog bird")).isEqualTo(3);
    assertThat(rig.deadLetters()).hasSize(1);
  }

  @Test
  void aSealedBatchIsFinishedInACellThatAnUndoLeftWithTheSameTxid() {
    Rig rig = rig("opaque", "opaque");
    List<Message> batch = rig.next("dog");
    rig.dieBefore(Rig::isCommit, batch);
    rig.deploy(Rig.wordCount(Source::transactional, Storage.opaque()));
    rig.dieBefore(Rig.cellOf("dog").and(cell -> ((Cell) cell).value() != null), batch);
    assertThat(rig.cell("dog").txid()).isEqualTo(1);

    rig.ingest(batch);

    assertThat(rig.count("dog")).isEqualTo(1);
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
            "non-transactional", Storage.nonTransactional(),
            "transactional", Storage.transactional(),
            "opaque", Storage.opaque());
    return new Rig(Rig.wordCount(sources.get(source), states.get(state)));
  }
}
