package dev.tine.upgrade.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.GroupedStream;
import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Upgrades tables as release 0.1.0 left them. They have committed cells of every form in two lanes,
 * receipts of every kind, and a dead letter. Lane 0 died half way through {@link #INTERRUPTED}, and
 * lane 1 through a sealed {@link #SEALED}.
 */
class FormatOneTest {
  private static final String REFUSED = "late " + "x".repeat(600) + " boom";
  private static final String INTERRUPTED =
      IntStream.range(0, 60).mapToObj(i -> " " + i + "word").collect(joining("", "cat", ""));
  private static final String SEALED = sale("s3", "10", "cy");

  private final Site site = site();

  record Sale(String id, String shop, long till, BigDecimal amount, String buyer, Instant time) {}

  record Till(String shop, long number) {}

  static Site site() {
    Site site = new Site(topology -> declare(topology, source -> source, true));
    Dump.load("/format-1.jsonl", site);
    return site;
  }

  private static void declare(
      Topology topology, UnaryOperator<Source<String>> lines, boolean picky) {
    GroupedStream<String, String> words =
        lines
            .apply(topology.newStream("in", Decoders.text()))
            .each(line -> split(line, picky))
            .groupBy(word -> word);
    words.persistentAggregate("counts", Aggregators.count(), Storage.opaque());
    words.persistentAggregate("packed", Aggregators.count());
    declareSales(topology);
  }

  private static void declareSales(Topology topology) {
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
    sales.groupBy(Sale::shop).persistentAggregate("buyers", Aggregators.distinctCount(Sale::buyer));
  }

  /** The values count the sealed sale, and nothing of the interrupted line. */
  static void assertCommitted(Site site) {
    assertWords(site, "cat", "3");
    assertWords(site, "dog", "2");
    assertWords(site, "0word", "null");
    assertThat(takings(site)).isEqualTo("\"10.35\"");
    assertThat(site.value("buyers", "Zoë #1")).isEqualTo("3");
    assertThat(site.deadLetterIds())
        .singleElement()
        .asString()
        .matches("[0-9]{2}-[0-9]{10}-[0-9]{6}");
    assertThat(site.status().get("records").asLong()).isEqualTo(7);
  }

  @Test
  void whatWasCommittedOrSealedIsThereAndNothingElse() {
    assertCommitted(site.upgraded());
    assertThat(site.leftovers()).isEmpty();
  }

  @Test
  void everyKindOfIdStillCoversItsRecords() {
    site.upgraded();
    Identity.Request request =
        new Identity.Request("in", "key", true, Bytes.of("cat\ndog").digest());
    List<Message> lines =
        List.of(
            Site.message(new Identity.InRequest(request, 0), "cat"),
            Site.message(new Identity.InRequest(request, 1), "dog"));

    assertThat(site.ingest("in", List.of(Site.record("arn:stream", 8, "cat dog"))).duplicates())
        .isEqualTo(1);
    assertThat(site.ingest("in", List.of(Site.queued("m1", "cat"))).duplicates()).isEqualTo(1);
    assertThat(site.ingest("in", lines).duplicates()).isEqualTo(2);
    assertThat(sell("other", sale("s1", "0.10", "al")).duplicates()).isEqualTo(1);
    assertThat(sell("m3", SEALED).duplicates()).isEqualTo(1);
    assertThat(sell("another", SEALED).duplicates()).isEqualTo(1);
    assertCommitted(site);
  }

  @Test
  void anEventIdStillCoversItsCopyIfTheUpgradeBeginsToKeepIdsBySubject() {
    site.topology =
        topology ->
            topology
                .newStream("sales", Decoders.json(Sale.class))
                .dedupeBy(Sale::id, Duration.ofDays(30))
                .idsBySubject(Sale::shop, Sale::time)
                .persistentAggregate("sold", Aggregators.count());
    site.upgraded();

    assertThat(sell("other", sale("s1", "0.10", "al")).duplicates()).isEqualTo(1);
  }

  @Test
  void theInterruptedBatchCountsOnceWhenItComesAgain() {
    site.upgraded();

    assertThat(site.ingest("in", List.of(Site.record("arn:stream", 9, INTERRUPTED))).applied())
        .isEqualTo(1);
    assertThat(sell("m4", sale("s4", "1", "n".repeat(600))).applied()).isEqualTo(1);

    assertWords(site, "cat", "4");
    assertWords(site, "0word", "1");
    assertWords(site, "59word", "1");
    assertThat(takings(site)).isEqualTo("\"11.35\"");
    assertThat(site.value("buyers", "Zoë #1")).isEqualTo("3");
  }

  @Test
  void theDeadLetterReplaysWhole() {
    site.topology = topology -> declare(topology, source -> source, false);
    site.upgraded();

    Outcome outcome = new Replays(site.ingestor).replay(site.deadLetterIds(), site.deadline());

    assertThat(outcome.applied()).isEqualTo(1);
    split(REFUSED, false).forEach(word -> assertWords(site, word, "1"));
    assertThat(site.deadLetterIds()).isEmpty();
  }

  @Test
  void aStateGoesIntoTheStorageThatIsDeclaredNow() {
    site.bound.put("packed", new Backing.Cells("cassandra", site.cassandra));

    assertCommitted(site.upgraded());

    assertThat(site.cassandra.items())
        .anyMatch(
            item -> item.key().sort().equals("kcat#") && item.attributes().number("val") == 3);
  }

  @Test
  void aStateThatIsNotDeclaredIsThereWhenItIsAgain() {
    site.topology = FormatOneTest::declareSales;
    site.upgraded();

    site.topology =
        topology ->
            topology
                .newStream("in", Decoders.text())
                .groupBy(word -> word)
                .persistentAggregate("counts", Aggregators.count());

    assertThat(site.restart().value("counts", "cat")).isEqualTo("3");
  }

  @Test
  void aHistoryThatBeginsWithTheUpgradeDoesNotPassForWhole() {
    site.topology =
        topology ->
            declare(
                topology,
                source -> source.keepHistory(line -> "all", line -> Site.START, Duration.ofDays(1)),
                true);
    assertCommitted(site.upgraded());

    assertThatThrownBy(
            () ->
                site.operations()
                    .rebuild(
                        "counts", Operation.Options.NONE, OptionalLong.empty(), site.deadline()))
        .hasMessageContaining("while no history");
  }

  @Test
  void aDeployThatWouldMisreadAStateChangesNothing() {
    List<Item> before = site.tables.items();
    site.topology =
        topology ->
            topology
                .newStream("in", Decoders.text())
                .groupBy(word -> word)
                .persistentAggregate("counts", Aggregators.sum(String::length));

    assertThatThrownBy(site::upgraded)
        .hasMessageContainingAll("changed nothing", "'counts'", "aggregator");
    assertThat(site.tables.items()).isEqualTo(before);
  }

  @Test
  void aReceiptsTableOfALaterTimeStopsTheUpgrade() {
    site.edit("job#head#0", "-", head -> head.with("tx", 3));

    assertThatThrownBy(site::upgraded).hasMessageContaining("to one time");
    assertThatThrownBy(() -> site.value("counts", "cat")).hasMessageContaining("being upgraded");
  }

  private static List<String> split(String line, boolean picky) {
    if (picky && line.contains("boom")) {
      throw new IllegalStateException("boom");
    }
    return List.of(line.split(" ", -1));
  }

  private static String sale(String id, String amount, String buyer) {
    return """
        {"id":"%s","shop":"Zoë #1","till":12,"amount":%s,"buyer":"%s","time":"2026-03-01T10:00:00Z"}"""
        .formatted(id, amount, buyer);
  }

  private Outcome sell(String message, String sale) {
    return site.ingest("sales", List.of(Site.queued(message, sale)));
  }

  private static String takings(Site site) {
    return site.value("takings", "[\"Zoë #1\",\"2026-03\",\"12\"]");
  }

  private static void assertWords(Site site, String word, String count) {
    assertThat(site.value("counts", word)).as(word).isEqualTo(count);
    assertThat(site.value("packed", word)).as(word).isEqualTo(count);
  }
}
