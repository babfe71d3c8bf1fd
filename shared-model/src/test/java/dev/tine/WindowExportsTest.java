package dev.tine;

import static dev.tine.Aggregators.count;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.rig.Rig;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WindowExportsTest {
  record Line(String meter, Optional<Integer> customer) {}

  @Test
  void anExportOfOneWindowHasAllItsKeysInAnyStorage() {
    for (Storage storage : List.of(Storage.runs(), Storage.opaque())) {
      Rig rig = new Rig(ranking(storage));
      rig.send(uses("api", "2026-02", 1_100));
      rig.send(uses("api", "2026-03", 1_200));
      rig.send(uses("net", "2026-03", 5));
      assertThat(Rig.pages(cursor -> rig.queries.export("uses", "2026-03", cursor)))
          .hasSize(1_205)
          .doesNotHaveDuplicates()
          .allMatch(item -> item.get("key").get(1).asText().equals("2026-03"));
      Rig.assertStops(
          () -> rig.queries.export("uses", "March", null),
          TineException.Kind.BAD_REQUEST,
          "not a window");
    }
  }

  @Test
  void soHasThatOfAStateInAnotherStoreOfFiles() {
    Rig rig = new Rig(ranking(Storage.runs()));
    rig.bound.put("uses", new Backing.Files("memory", new MemoryFileStore()));
    rig.restart();
    rig.send(uses("api", "2026-02", 10));
    rig.checkpoint();
    rig.send(uses("api", "2026-03", 1_200));
    assertThat(Rig.pages(cursor -> rig.queries.export("uses", "2026-03", cursor)))
        .hasSize(1_200)
        .doesNotHaveDuplicates();
  }

  @Test
  void anEmptyOptionalPartIsAGroupOfItsOwnThatSortsLast() {
    Rig rig = new Rig(ranking(Storage.opaque()));
    rig.send("api 2026-03", "api 2026-03 10", "api 2026-03", "api 2026-03 9");
    assertThat(Rig.pages(cursor -> rig.queries.range("uses", List.of("api"), null, null, cursor)))
        .extracting(item -> item.get("key").get(2) + " " + item.get("value"))
        .containsExactly("\"9\" 1", "\"10\" 1", "null 2");
    assertThat(rig.value("uses", "[\"api\",\"2026-03\",null]")).isEqualTo("2");
  }

  @Test
  void aRangeOfCellsListsOnlyItsOwn() {
    Rig rig = new Rig(ranking(Storage.opaque()));
    rig.send(uses("api", "2026-03", 1_000));
    rig.send(uses("disk", "2026-03", 3));
    rig.checkpoint();
    rig.store.itemsListed = 0;

    assertThat(Rig.pages(cursor -> rig.queries.range("uses", List.of("disk"), null, null, cursor)))
        .hasSize(3);
    assertThat(rig.store.itemsListed).isLessThan(10);
  }

  private static String[] uses(String meter, String month, int customers) {
    return IntStream.range(0, customers)
        .mapToObj(n -> meter + " " + month + " " + n)
        .toArray(String[]::new);
  }

  /** A record is a meter, a month and perhaps a customer. */
  private static Consumer<Topology> ranking(Storage storage) {
    return topology ->
        topology
            .newStream("in", Decoders.text())
            .map(Rig::split)
            .groupBy(
                words ->
                    new Line(
                        words.get(0), words.stream().skip(2).findFirst().map(Integer::valueOf)),
                Line.class)
            .window(Windows.months(UTC), words -> Instant.parse(words.get(1) + "-10T00:00:00Z"))
            .persistentAggregate("uses", count(), storage);
  }
}
