package dev.tine.internal.read;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.log.Tuning;
import dev.tine.rig.Rig;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pages of a default state are of one txid, whatever happens between them. */
class ExportsTest {
  private static final int KEYS = 3_500;

  record Key(String customer, String meter) {}

  private final Rig rig =
      new Rig(
          topology ->
              topology
                  .newStream(Rig.STREAM, Decoders.text())
                  .each(Rig::split)
                  .groupBy(meter -> new Key("acme", meter), Key.class)
                  .persistentAggregate("uses", Aggregators.count()),
          new Tuning(16, 6, 4, 4, 1 << 20, 8 << 20, 300, 2_000, 8_000, 2, 60_000));

  @ParameterizedTest(name = "after {0} batches, a range: {1}")
  @CsvSource({"1, false", "2, true", "3, false", "5, true", "8, false"})
  void allPagesAreOfTheTxidOfTheFirstAcrossCheckpointsAndCompactions(int batches, boolean range) {
    IntStream.range(0, batches).forEach(batch -> addOneToEach(0));
    long txid = rig.status().get("txid").asLong();

    List<JsonNode> rows =
        Rig.pages(
            cursor -> {
              String page =
                  range
                      ? rig.queries.range("uses", List.of("acme"), null, null, cursor)
                      : rig.queries.export("uses", cursor);
              assertThat(Rig.json(page).get("txid").asLong()).isEqualTo(txid);
              addOneToEach(100);
              IntStream.range(0, 12).forEach(batch -> rig.send("m1 m999 m3499 new"));
              rig.restart();
              return page;
            });

    assertThat(rows).hasSize(KEYS).allMatch(row -> row.get("value").asInt() == batches);
    assertThat(rig.status().get("checkpoint").asLong()).isGreaterThan(txid + 40);
  }

  @Test
  void anExportThatOutlastsItsFilesIsToldToStartAgain() {
    addOneToEach(0);
    String cursor = Rig.json(rig.queries.export("uses", null)).get("cursor").asText();
    for (int batch = 0; batch < 12; batch++) {
      rig.now += 60_000;
      addOneToEach(0);
    }

    assertStops(() -> rig.queries.export("uses", cursor), Kind.CONFLICT, "txid 2", "Start again");
  }

  private void addOneToEach(int newKeys) {
    rig.send(String.join(" ", Rig.words("m", 0, KEYS + newKeys)));
  }
}
