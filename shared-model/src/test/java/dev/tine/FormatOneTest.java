package dev.tine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.TineException;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import dev.tine.internal.store.Manifest;
import dev.tine.rig.Dump;
import dev.tine.rig.Rig;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens tables as the first release left them. The dump is never written again: a release that
 * cannot pass this needs a migration.
 *
 * <p>It has committed cells of every form in two lanes, receipts of every kind, and a dead letter.
 * Lane 0 died half way through {@link #INTERRUPTED}, and lane 1 through a sealed {@link #SEALED}.
 */
class FormatOneTest {
  static final String LONG_NAME = "n".repeat(600);
  static final String REFUSED = "late " + "x".repeat(600) + " boom";
  static final String INTERRUPTED =
      IntStream.range(0, 60).mapToObj(i -> " " + i + "word").collect(joining("", "cat", ""));
  static final String SEALED = sale("s3", "10", "cy");

  private final List<Dump.Line> dump = Dump.read("/format-1.jsonl");
  private final Rig rig = new Rig(shop(Rig::split));

  record Sale(String id, String shop, long till, BigDecimal amount, String buyer, Instant time) {}

  record Till(String shop, long number) {}

  static Consumer<Topology> shop(Function<String, List<String>> split) {
    return shop(split, source -> source);
  }

  static Consumer<Topology> shop(
      Function<String, List<String>> split, UnaryOperator<Source<String>> lines) {
    return topology -> {
      GroupedStream<String, String> words =
          lines
              .apply(topology.newStream(Rig.STREAM, Decoders.text()))
              .each(split)
              .groupBy(word -> word);
      words.persistentAggregate("counts", Aggregators.count());
      words.persistentAggregate("packed", Aggregators.count(), Storage.packed(10));

      Stream<Sale> sales =
          topology
              .newStream("sales", Decoders.json(Sale.class))
              .transactional()
              .dedupeBy(Sale::id, Duration.ofDays(30));
      sales
          .groupBy(sale -> new Till(sale.shop(), sale.till()), Till.class)
          .window(Windows.months(ZoneOffset.UTC), Sale::time)
          .persistentAggregate(
              "takings", Aggregators.decimalSum(Sale::amount), Storage.transactional());
      sales
          .groupBy(Sale::shop)
          .persistentAggregate("buyers", Aggregators.distinctCount(Sale::buyer));
    };
  }

  static String sale(String id, String amount, String buyer) {
    return """
           {"id":"%s","shop":"Zoë #1","till":12,"amount":%s,"buyer":"%s","time":"2026-03-01T10:00:00Z"}"""
        .formatted(id, amount, buyer);
  }

  @BeforeEach
  void open() {
    dump.forEach(line -> rig.store.force(line.item()));
    rig.now += Duration.ofHours(1).toMillis();
  }

  @Test
  void queriesSeeWhatWasCommittedAndNothingElse() {
    assertWords("cat", "3");
    assertWords("dog", "2");
    assertWords("0word", "null");
    assertThat(takings()).isEqualTo("\"0.35\"");
    assertThat(rig.value("buyers", "Zoë #1")).isEqualTo("2");
    assertThat(rig.deadLetters()).singleElement().asString().contains("boom");
  }

  @Test
  void everyKindOfReceiptStillCoversItsRecords() {
    assertThat(rig.ingest(Rig.record("shard", 7, "cat dog")).duplicates()).isEqualTo(1);
    assertThat(rig.ingest(Rig.queued("m1", "cat")).duplicates()).isEqualTo(1);
    assertThat(rig.ingest(Rig.request("key", List.of("cat", "dog"))).duplicates()).isEqualTo(2);
    assertThat(sell("other", sale("s1", "0.10", "al")).duplicates()).isEqualTo(1);

    assertWords("cat", "3");
    assertWords("dog", "2");
    assertThat(takings()).as("the sealed sale and no other").isEqualTo("\"10.35\"");
  }

  @Test
  void theOpenIntentIsUndoneAndItsRecordCountsOnce() {
    assertThat(rig.ingest(Rig.record("shard", 9, "dog")).recoveries()).as("lanes").isEqualTo(2);
    assertWords("cat", "3");

    assertThat(rig.ingest(Rig.record("shard", 10, INTERRUPTED)).applied()).isEqualTo(1);
    assertWords("cat", "4");
    assertWords("dog", "3");
    assertWords("0word", "1");
    assertWords("59word", "1");
  }

  @Test
  void theSealedIntentIsFinished() {
    Outcome outcome = sell("m3", SEALED);

    assertThat(outcome.recoveries()).isEqualTo(1);
    assertThat(outcome.duplicates()).isEqualTo(1);
    assertThat(takings()).isEqualTo("\"10.35\"");
    assertThat(rig.value("buyers", "Zoë #1")).isEqualTo("3");

    assertThat(sell("m4", sale("s4", "1", LONG_NAME)).applied()).isEqualTo(1);
    assertThat(takings()).isEqualTo("\"11.35\"");
    assertThat(rig.value("buyers", "Zoë #1")).isEqualTo("3");
  }

  @Test
  void theDeadLetterReplaysWhole() {
    rig.deploy(shop(line -> List.of(line.split(" ", -1))));

    Outcome outcome = new Replays(rig.ingestor).replay(rig.deadLetterIds(), rig.deadline());

    assertThat(outcome.applied()).isEqualTo(1);
    for (String word : REFUSED.split(" ", -1)) {
      assertWords(word, "1");
    }
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void itemsAreStillWrittenAsTheyAreStored() {
    Dump.assertWrittenAsStored(dump);
  }

  @Test
  void theTablesStayAtFormatOneForATopologyThatNeedsNoMore() {
    rig.ingest(Rig.record("shard", 10, INTERRUPTED));

    assertThat(rig.store.all(Manifest.class))
        .singleElement()
        .matches(manifest -> manifest.format() == 1);
  }

  @Test
  void aCloseUpgradesTheTablesAndEndsBothOpenIntentsFirst() {
    rig.now += Duration.ofDays(30).toMillis();

    Progress progress =
        new Operations(rig.ingestor)
            .close(Instant.parse("2026-04-01T00:00:00Z"), OptionalLong.empty(), rig.deadline());

    assertThat(progress.isDone()).isTrue();
    assertThat(rig.store.all(Manifest.class))
        .singleElement()
        .matches(manifest -> manifest.format() == 2);
    assertThat(takings()).as("with the sealed sale").isEqualTo("\"10.35\"");
    assertThat(sell("m4", sale("s4", "1", "al")).deadLetters()).isEqualTo(1);
    assertThat(rig.ingest(Rig.record("shard", 10, INTERRUPTED)).applied()).isEqualTo(1);
    assertWords("cat", "4");
  }

  @Test
  void aDeployThatAddsAHistoryUpgradesTheTablesAndGoesOnFromTheOpenIntent() {
    rig.deploy(
        shop(
            Rig::split,
            source -> source.keepHistory(line -> "all", line -> Rig.START, Duration.ofDays(1))));
    assertWords("cat", "3");

    assertThat(rig.ingest(Rig.record("shard", 10, INTERRUPTED)).applied()).isEqualTo(1);

    assertThat(rig.store.all(Manifest.class))
        .singleElement()
        .matches(manifest -> manifest.format() == 2);
    assertWords("cat", "4");
    assertThat(Rig.pages(cursor -> rig.queries.history().events("all", null, null, cursor)))
        .map(event -> event.get("record").asText())
        .containsExactly(INTERRUPTED);
    Rig.assertStops(
        () ->
            new Operations(rig.ingestor)
                .rebuild(
                    "counts",
                    new Operations.Options(false, false),
                    OptionalLong.empty(),
                    rig.deadline()),
        TineException.Kind.CONFLICT,
        "while no history");
  }

  private Outcome sell(String message, String sale) {
    return rig.ingestor.ingest("sales", List.of(Rig.queued(message, sale)), rig.deadline());
  }

  private String takings() {
    return rig.value("takings", "[\"Zoë #1\",\"2026-03\",\"12\"]");
  }

  private void assertWords(String word, String count) {
    assertThat(rig.value("counts", word)).as(word).isEqualTo(count);
    assertThat(rig.value("packed", word)).as(word).isEqualTo(count);
  }
}
