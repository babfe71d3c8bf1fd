package dev.tine.internal.read;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.CombinerAggregator;
import dev.tine.Decoders;
import dev.tine.Storage;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.ItemBytes;
import dev.tine.rig.Rig;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A combiner's batches are not read against their keys, so a total can fail after its commit. */
class FailedKeysTest {
  static List<Storage> storages() {
    return List.of(Storage.runs(), Storage.opaque(), Storage.transactional());
  }

  @ParameterizedTest
  @MethodSource("storages")
  void aKeyThatOverflowsFailsByNameAndAloneUntilAChangeMendsIt(Storage storage) {
    Rig rig = rig(Aggregators.sum(words -> Long.parseLong(words.get(1))), storage);
    rig.send("a 1", "big " + Long.MAX_VALUE);
    assertThat(rig.send("big 1", "z 1").deadLetters()).isZero();

    for (int sent = 1; sent < 30; sent++) {
      assertStops(() -> rig.value("totals", "big"), Kind.FAILED, "big", "'totals'", "overflow");
      assertThat(rig.value("totals", "a")).isEqualTo("" + sent);
      assertThat(Rig.pages(cursor -> rig.queries.export("totals", cursor)))
          .map(row -> row.get("value") + (row.has("error") ? " failed" : ""))
          .containsExactly("" + sent, "null failed", "1");
      assertThat(rig.send("a 1", "big 1").troubles()).isEmpty();
    }
    assertThat(Rig.json(rig.queries.cells("totals", "big")).get("error").asText())
        .contains("overflow");

    rig.send("big -100");
    for (int i = 0; i < 3; i++) {
      assertThat(rig.value("totals", "big")).isEqualTo("" + (Long.MAX_VALUE - 70));
      rig.send("a 1");
      rig.checkpoint();
    }
  }

  @ParameterizedTest
  @MethodSource("storages")
  void aValueThatOutgrowsAnItemLosesNothing(Storage storage) {
    Rig rig = rig(Aggregators.distinctCount(words -> words.get(1)), storage);
    for (int i = 0; i < 10; i++) {
      assertThat(rig.send("big " + i + "x".repeat(50_000), "a " + i).troubles()).isEmpty();
    }
    rig.checkpoint();

    assertThat(rig.exported("totals")).isEqualTo(Map.of("a", 10L, "big", 10L));
    assertThat(rig.store.written).allMatch(item -> ItemBytes.encode(item).length < 400 << 10);
  }

  private static Rig rig(CombinerAggregator<List<String>, ?, Long> total, Storage storage) {
    return new Rig(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .map(Rig::split)
                .groupBy(words -> words.get(0))
                .persistentAggregate("totals", total, storage),
        Rig.TINY);
  }
}
