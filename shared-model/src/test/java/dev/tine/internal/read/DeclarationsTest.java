package dev.tine.internal.read;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codec;
import dev.tine.Codecs;
import dev.tine.CombinerAggregator;
import dev.tine.Decoders;
import dev.tine.ReducerAggregator;
import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.log.Format;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import dev.tine.rig.Rig;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DeclarationsTest {
  private static final CombinerAggregator<String, Long, Long> LONGS =
      Aggregators.combiner(
          "length", Codecs.longs(), line -> (long) line.length(), Math::addExact, () -> 0L);

  @Test
  void aStateThatIsDeclaredDifferentlyIsRefusedByBothFunctions() {
    Map<String, Consumer<Source<String>>> changes =
        Map.of(
            "aggregator", in -> in.groupBy(l -> l).persistentAggregate("s", Aggregators.count()),
            "storage",
                in ->
                    in.groupBy(l -> l).persistentAggregate("s", LONGS, Storage.nonTransactional()),
            "key", in -> in.groupBy(Long::valueOf, Long.class).persistentAggregate("s", LONGS),
            "codec",
                in -> in.groupBy(l -> l).persistentAggregate("s", decimals(Codecs.decimals())));
    changes.forEach(
        (trait, change) -> {
          Rig rig = new Rig(job(in -> in.groupBy(l -> l).persistentAggregate("s", LONGS)));
          rig.send("1");
          rig.deploy(job(change));

          assertStops(() -> rig.send("1"), Kind.CONFLICT, "State 's'", trait);
          assertStops(() -> rig.send("1"), Kind.CONFLICT, trait);
          assertStops(() -> rig.value("s", "1"), Kind.CONFLICT, trait);
        });
  }

  @Test
  void otherWindowsZonesOrRetentionAreRefusedButOtherLatenessIsNot() {
    Windows days = Windows.days(ZoneOffset.UTC);
    Rig rig = new Rig(windowed(days));
    rig.send("a");

    for (Windows other :
        List.of(
            Windows.days(ZoneId.of("Asia/Tokyo")),
            Windows.tumbling(Duration.ofDays(1)),
            days.retention(Duration.ofDays(9)))) {
      rig.deploy(windowed(other));
      assertStops(() -> rig.send("a"), Kind.CONFLICT, "State 's' is stored with");
    }
    rig.deploy(windowed(Windows.days(ZoneId.of("UTC")).allowedLateness(Duration.ofDays(1))));
    rig.send("a");
    assertThat(rig.value("s", "[\"a\",\"2026-03-15\"]")).isEqualTo("2");
  }

  @Test
  void aDeclaredUpgradeReadsOldValuesAndShutsOutTheOldDeploy() {
    Rig rig = new Rig(job(in -> in.groupBy(l -> l).persistentAggregate("s", LONGS)));
    rig.send("aa", "bbb");
    Ingestor old = rig.ingestor;
    Codec<BigDecimal> tenths =
        Codecs.decimals().upgradedFrom(Codecs.longs(), n -> BigDecimal.valueOf(n, 1));
    rig.deploy(job(in -> in.groupBy(l -> l).persistentAggregate("s", decimals(tenths))));

    rig.send("aa");

    assertThat(rig.queries.keys("s", List.of("aa", "bbb")))
        .isEqualTo("{\"aa\":\"1.2\",\"bbb\":\"0.3\"}");
    assertStops(
        () -> old.ingest(Rig.STREAM, rig.next("aa"), rig.deadline()), Kind.CONFLICT, "version 2");
  }

  @Test
  void aStoredValueThatTheCodecCannotReadStopsWhatReadsItAndBlamesNoRecord() {
    ReducerAggregator<String, Long> count =
        Aggregators.reducer("count", Codecs.longs(), () -> 0L, (n, line) -> n + 1);
    Rig rig =
        new Rig(job(in -> in.groupBy(l -> l).persistentAggregate("s", count, Storage.opaque())));
    rig.send("dog");
    Item dog = rig.cell("dog");
    rig.store.force(
        new Item(dog.key(), dog.version(), dog.attributes().with("val", Bytes.of("x"))));
    rig.restart();

    assertStops(() -> rig.send("dog"), Kind.CONFLICT, "cannot be read");
    assertStops(() -> rig.value("s", "dog"), Kind.CONFLICT, "cannot be read");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void aStoredKeyThatTheKeyTypeRefusesIsNotTheCallersFault() {
    enum Pet {
      CAT
    }
    Rig rig = Rig.wordCount();
    record Before(String owner, String pet) {}
    record After(String owner, Pet pet) {}
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .groupBy(pet -> new Before("al", pet), Before.class)
                .persistentAggregate("pets", Aggregators.count()));
    rig.send("CAT", "DOG");
    rig.deploy(
        topology ->
            topology
                .newDrpcStream("pets")
                .stateQuery(
                    topology
                        .newStream(Rig.STREAM, Decoders.text())
                        .groupBy(pet -> new After("al", Pet.valueOf(pet)), After.class)
                        .persistentAggregate("pets", Aggregators.count()),
                    (state, owner) -> state.range(owner)));

    assertStops(() -> rig.queries.drpc("pets", "al"), Kind.CONFLICT, "State 'pets'", "'DOG'");
  }

  @Test
  void aLaterFormatIsRefused() {
    Rig rig = Rig.wordCount();
    rig.store.force(new Item(Format.key("job"), 1, new Attributes().with("format", 99)));
    assertStops(() -> rig.send("dog"), Kind.CONFLICT, "format 99", "Upgrade Tine");
    assertStops(() -> rig.count("dog"), Kind.CONFLICT, "format 99", "Upgrade Tine");
  }

  @Test
  void aManifestOfALaterFormatIsRefusedToo() {
    Rig rig = Rig.wordCount();
    rig.send("dog");
    rig.store.force(
        new Item(
            new ItemKey(Table.STATE, "job#manifest", "log"),
            99,
            new Attributes().with("format", 4)));
    rig.restart();

    assertStops(() -> rig.send("dog"), Kind.CONFLICT, "format 4", "Upgrade Tine");
  }

  private static CombinerAggregator<String, BigDecimal, BigDecimal> decimals(
      Codec<BigDecimal> codec) {
    return Aggregators.combiner(
        "length", codec, line -> BigDecimal.ONE, BigDecimal::add, () -> BigDecimal.ZERO);
  }

  private static Consumer<Topology> windowed(Windows windows) {
    return job(
        in -> in.groupBy(l -> l).window(windows, l -> Rig.START).persistentAggregate("s", LONGS));
  }

  private static Consumer<Topology> job(Consumer<Source<String>> steps) {
    return topology -> steps.accept(topology.newStream(Rig.STREAM, Decoders.text()));
  }
}
