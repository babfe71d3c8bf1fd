package dev.tine;

import static dev.tine.Aggregators.count;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.TineException;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.rig.Rig;
import dev.tine.testing.FaultSimulation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpreadTest {
  record Line(String meter, Optional<Integer> customer) {}

  @Test
  void keysWithOneFirstPartAreDealtOverAllPartitions() {
    Rig rig = new Rig(ranking(Storage.spread(8)));
    rig.send(uses("api", "2026-03", 4_000));
    assertThat(writesByPartition(rig, "#state#").values()).hasSize(8).allMatch(n -> n < 600);
    assertThat(Rig.pages(cursor -> rig.queries.export("uses", cursor)))
        .hasSize(4_000)
        .doesNotHaveDuplicates();
    assertThat(Rig.pages(cursor -> rig.queries.range("uses", List.of("api"), null, null, cursor)))
        .extracting(item -> item.get("key").get(2).asInt())
        .isEqualTo(IntStream.range(0, 4_000).boxed().toList());
  }

  @Test
  void aRangeSkipsTheOtherKeysOfEachWindow() {
    Rig rig = new Rig(ranking(Storage.spread(2)));
    for (String month : List.of("2026-01", "2026-02", "2026-03")) {
      rig.send(uses("api", month, 1_000));
      rig.send(uses("disk", month, 3));
      rig.send(uses("net", month, 1_000));
    }
    rig.store.pageSize = 10;
    assertThat(Rig.pages(cursor -> rig.queries.range("uses", List.of("disk"), null, null, cursor)))
        .hasSize(9);
    assertThat(rig.store.itemsListed).isLessThan(150);
  }

  @Test
  void anExportOfOneWindowHasAllItsKeysInAnyStorage() {
    for (Storage storage : List.of(Storage.opaque(), Storage.packed(100), Storage.spread(3))) {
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
  void aSpreadStateInFilesIsListedWithNoPrefixToo() {
    Rig rig = new Rig(ranking(Storage.spread(3)));
    rig.bound.put("uses", new Backing.Files("memory", new MemoryFileStore()));
    rig.restart();
    rig.send(uses("api", "2026-02", 10));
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
  void theNumberOfPartitionsIsKeptForGood() {
    Rig rig = new Rig(ranking(Storage.spread(8)));
    rig.send("api 2026-03 1");
    assertThat(rig.store.all(Manifest.class).get(0).format()).isEqualTo(2);
    for (Storage other : List.of(Storage.spread(4), Storage.opaque())) {
      rig.deploy(ranking(other));
      Rig.assertStops(
          () -> rig.queries.export("uses", null), TineException.Kind.CONFLICT, "spread '8'");
    }
  }

  @Test
  void aStateThatIsSpreadOnlyIfNewGoesOnWhereItIsStoredAlready() {
    Rig rig = new Rig(ranking(Storage.opaque()));
    rig.send("api 2026-03 1");

    rig.deploy(ranking(Storage.spreadIfNew(8)));
    rig.send(uses("api", "2026-03", 100));

    assertThat(rig.value("uses", "[\"api\",\"2026-03\",\"1\"]")).isEqualTo("2");
    assertThat(Rig.pages(cursor -> rig.queries.export("uses", "2026-03", cursor))).hasSize(100);
    assertThat(writesByPartition(rig, "#state#")).hasSize(1);
    assertThat(rig.store.all(Manifest.class).get(0).format()).isOne();
    rig.deploy(ranking(Storage.spread(8)));
    Rig.assertStops(() -> rig.queries.export("uses", null), TineException.Kind.CONFLICT, "spread");
  }

  @Test
  void aNewStateThatIsSpreadOnlyIfNewIsSpread() {
    Rig rig = new Rig(ranking(Storage.spreadIfNew(8)));

    rig.send(uses("api", "2026-03", 100));

    assertThat(writesByPartition(rig, "#state#")).hasSize(8);
    assertThat(Rig.pages(cursor -> rig.queries.export("uses", "2026-03", cursor))).hasSize(100);
    rig.deploy(ranking(Storage.spreadIfNew(4)));
    Rig.assertStops(() -> rig.queries.export("uses", null), TineException.Kind.CONFLICT, "spread");
  }

  @Test
  void aFloodOfDeadLettersIsSpreadAndListedInOrder() {
    Rig rig = new Rig(ranking(Storage.opaque()).andThen(topology -> topology.failureLimit(1, 2)));
    List<String> bad = IntStream.range(0, 800).mapToObj(n -> "bad" + n).toList();
    rig.send(bad.toArray(String[]::new));
    assertThat(writesByPartition(rig, "#dead").values()).allMatch(n -> n <= 100);
    for (int pageSize : List.of(1_000, 7)) {
      rig.store.pageSize = pageSize;
      assertThat(rig.deadLetters())
          .extracting(letter -> letter.get("preview").asText())
          .isEqualTo(bad);
    }
    new Replays(rig.ingestor).discard(rig.deadLetterIds().subList(0, 100), rig.deadline());
    assertThat(rig.deadLetters()).hasSize(700);
  }

  @Test
  void faultsChangeNeitherASpreadStateNorSpreadDeadLetters() {
    List<String> records = new ArrayList<>(List.of(uses("api", "2026-03", 4)));
    records.addAll(List.of(uses("api", "2026-03", 4)));
    IntStream.range(0, 30).forEach(n -> records.add("bad" + n));
    FaultSimulation.check(
        () -> {
          Topology topology = new Topology("spread").failureLimit(1, 2);
          ranking(Storage.spread(3)).accept(topology);
          return topology;
        },
        "in",
        records,
        100,
        Rig.START);
  }

  private static Map<String, Long> writesByPartition(Rig rig, String kind) {
    return rig.store.written.stream()
        .map(item -> item.key().partition())
        .filter(partition -> partition.contains(kind))
        .collect(Collectors.groupingBy(partition -> partition, Collectors.counting()));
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
