package dev.tine.upgrade.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.log.Tuning;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.ScannableStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Upgrades what release 0.2.0 made of the 120 records of {@link #use}, which each of two streams
 * got in batches of ten while its functions were killed at random. So keys have shares in several
 * lanes: per key, packed and spilled, spread, in files and in Cassandra. The last batch of "in" is
 * half written, and that of "sales" is sealed.
 */
class LayoutsTest {
  private static final int RECORDS = 120;
  private static final int COMMITTED = 110;
  private static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");

  private final Site site = site();

  record Use(String id, String customer, String item, long tokens, Instant time) {}

  static Site site() {
    Site site = new Site(LayoutsTest::declare);
    site.bound.put("files", new Backing.Files("s3", site.s3));
    site.bound.put("rows", new Backing.Cells("cassandra", site.watched(site.cassandra)));
    Dump.load("/format-2-lanes.jsonl.gz", site);
    return site;
  }

  private static void declare(Topology topology) {
    Stream<Use> in =
        topology
            .newStream("in", Decoders.json(Use.class))
            .dedupeBy(Use::id, Duration.ofDays(90))
            .idsBySubject(Use::customer, Use::time)
            .keepHistory(Use::customer, Use::time, Duration.ofDays(400));
    in.groupBy(Use::customer)
        .persistentAggregate("plain", Aggregators.sum(Use::tokens), Storage.opaque())
        .bySubject();
    in.groupBy(Use::item).persistentAggregate("packed", Aggregators.sum(Use::tokens));
    in.groupBy(Use::customer)
        .window(Windows.months(ZoneOffset.UTC), Use::time)
        .persistentAggregate("spread", Aggregators.sum(Use::tokens))
        .bySubject()
        .emitOnClose("invoice");
    in.groupBy(Use::item).persistentAggregate("files", Aggregators.sum(Use::tokens));
    in.groupBy(Use::customer)
        .persistentAggregate("items", Aggregators.distinctCount(Use::item))
        .bySubject();
    topology
        .newStream("sales", Decoders.json(Use.class))
        .transactional()
        .groupBy(Use::customer)
        .persistentAggregate("rows", Aggregators.sum(Use::tokens), Storage.transactional());
  }

  private static Use use(int i) {
    Instant time = Instant.parse("2026-0%d-02T00:%02d:00Z".formatted(2 + i % 2, i % 60));
    return new Use("e" + i, "c" + i % 3, "é".repeat(150) + " #" + i % 40, i + 1, time);
  }

  private static String line(int i) {
    Use use = use(i);
    return "{\"id\":\"%s\",\"customer\":\"%s\",\"item\":\"%s\",\"tokens\":%s,\"time\":\"%s\"}"
        .formatted(use.id(), use.customer(), use.item(), use.tokens(), use.time());
  }

  static void assertCommitted(Site site) {
    assertTotals(site, COMMITTED);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7, 1_000})
  void everyKeyHasTheSumOfItsLanesWhereverPagesEnd(int scanItems) {
    site.scanItems = scanItems;
    site.tuning = scanItems == 7 ? Site.TINY : Tuning.SHIPPED;

    assertCommitted(site.upgraded());
    assertThat(site.leftovers()).isEmpty();
  }

  @Test
  void offsetsAndListsOfIdsLetThroughOnlyTheBatchThatHadNotCommitted() {
    site.upgraded();

    Outcome queued =
        site.ingest(
            "in",
            IntStream.range(0, RECORDS).mapToObj(i -> Site.queued("again" + i, line(i))).toList());
    Outcome sales =
        site.ingest(
            "sales",
            IntStream.range(0, RECORDS)
                .mapToObj(i -> Site.record("arn:sales", i + 1, line(i)))
                .toList());

    assertThat(queued.applied()).isEqualTo(RECORDS - COMMITTED);
    assertThat(queued.duplicates()).isEqualTo(COMMITTED);
    assertThat(sales.duplicates()).isEqualTo(RECORDS);
    assertTotals(site, RECORDS);
  }

  @Test
  void aStateThatIsNotDeclaredKeepsItsKeysWhateverItsLayout() {
    site.topology =
        topology -> {
          Stream<Use> in =
              topology
                  .dropStream("in")
                  .newStream("other", Decoders.json(Use.class))
                  .keepHistory(Use::customer, Use::time, Duration.ofDays(1));
          in.groupBy(Use::item).persistentAggregate("files", Aggregators.sum(Use::tokens));
          in.groupBy(Use::customer)
              .persistentAggregate("rows", Aggregators.sum(Use::tokens), Storage.transactional());
        };
    site.upgraded();
    assertThatThrownBy(() -> site.operations().erase("acme", OptionalLong.empty(), site.deadline()))
        .hasMessageContainingAll("whether its keys name a subject", "dropState");

    site.topology = LayoutsTest::declare;
    site.restart();

    assertThat(exported(site, "spread")).isEqualTo(sums(COMMITTED, LayoutsTest::month));
    assertThat(exported(site, "packed")).isEqualTo(sums(COMMITTED, Use::item));
  }

  @Test
  void theIdOfARecordThatWasCancelledTakesItsCorrectionButNoCopy() {
    Item chunk =
        site.tables.items().stream()
            .filter(item -> item.key().partition().startsWith("job#history#"))
            .filter(item -> String.valueOf(OldItems.value(item, false)).contains(line(0)))
            .findFirst()
            .orElseThrow();
    ItemKey margin =
        new ItemKey(Table.STATE, chunk.key().partition(), chunk.key().sort().replace("-c", "-a"));
    // No fingerprints, and a cancel of the first record that no state has kept
    ByteWriter cancel =
        new ByteWriter().number(1).number(0).number(0).number(Long.MIN_VALUE).texts(List.of());
    Site.force(
        site.tables,
        new Item(margin, 1, OldItems.cell(1, Value.binary(cancel.toByteArray()), Item.NEVER)));
    site.upgraded();

    String correction = line(0).replace("\"tokens\":1,", "\"tokens\":2,");

    assertThat(site.ingest("in", List.of(Site.queued("copy", line(0)))).duplicates()).isEqualTo(1);
    assertThat(site.ingest("in", List.of(Site.queued("mended", correction))).applied())
        .isEqualTo(1);
  }

  @Test
  void aCloseThatWasRunningIsFinishedByTheSweep() {
    running("CLOSE", MARCH.toString(), "CLOSING", MARCH.toEpochMilli());

    site.upgraded().sweep();

    Map<String, Long> february = sums(COMMITTED, LayoutsTest::month);
    february.keySet().removeIf(key -> key.endsWith("-03"));
    assertThat(site.sent)
        .map(entry -> Site.json(entry).get("value").asLong())
        .containsExactlyInAnyOrderElementsOf(february.values());
    assertThat(site.ingest("in", List.of(Site.queued("late", line(RECORDS)))).deadLetters())
        .isEqualTo(1);
  }

  @Test
  void anEraseThatWasRunningHidesAtOnceAndIsFinishedByTheSweep() {
    running("ERASE", "c1", "ERASING", Long.MIN_VALUE);

    site.upgraded();
    assertThat(site.value("plain", "c1")).isEqualTo("null");
    site.sweep();

    assertThat(site.status().path("operation").isObject()).isFalse();
    assertThat(exported(site, "plain")).containsOnlyKeys("c0", "c2");
    assertThat(site.events("c1")).isEmpty();
    assertThat(site.item("job#manifest", "-").orElseThrow().attributes().map())
        .doesNotContainKey("orders");
  }

  @Test
  void aStoreThatListsItsKeysInNoOrderIsCopiedWhole() {
    site.edit("job#manifest", "-", manifest -> manifest.with("state:rows:store", "memcached"));
    site.bound.put("rows", new Backing.Cells("memcached", new Unordered(site.cassandra)));

    site.upgraded();

    sums(RECORDS, Use::customer)
        .forEach(
            (customer, sum) -> assertThat(site.value("rows", customer)).isEqualTo(sum.toString()));
    assertThat(site.leftovers()).isEmpty();
  }

  /** Its scan takes one lane's cells after the other's, and fits a page. */
  private record Unordered(MemoryStore items) implements ScannableStore {
    @Override
    public OrderedStore.Page scan(Table table, String prefix, @Nullable ItemKey after, int limit) {
      List<Item> all = new ArrayList<>(items.scan(table, prefix, null, 1_000).items());
      all.sort(Comparator.comparing(item -> item.key().sort()));
      return new OrderedStore.Page(all, null);
    }

    @Override
    public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
      return items.get(keys);
    }

    @Override
    public List<Put> put(List<Put> puts) {
      return items.put(puts);
    }

    @Override
    public void delete(Collection<ItemKey> keys) {
      items.delete(keys);
    }

    @Override
    public Sizes sizes() {
      return items.sizes();
    }
  }

  /** Gives the manifest orders with an operation at the start of a phase. */
  private void running(String kind, String target, String phase, long closedBefore) {
    ByteWriter out =
        new ByteWriter().number(1).number(2).number(closedBefore).number(Long.MIN_VALUE).number(0);
    out.number(1)
        .text("in")
        .number(Site.START.toEpochMilli())
        .number(Duration.ofDays(400).toMillis())
        .flag(true);
    out.texts(List.of()).texts(List.of()).number(2).text(kind).text(target).text("old").number(0);
    out.flag(false).flag(false).number(Long.MIN_VALUE).text("").text(phase);
    out.number(0).text("").number(0).number(0).texts(List.of()).text("");
    site.edit(
        "job#manifest", "-", manifest -> manifest.with("orders", new Bytes(out.toByteArray())));
  }

  private static void assertTotals(Site site, int applied) {
    assertThat(exported(site, "plain")).isEqualTo(sums(applied, Use::customer));
    assertThat(exported(site, "packed")).isEqualTo(sums(applied, Use::item));
    assertThat(exported(site, "files")).isEqualTo(sums(applied, Use::item));
    assertThat(exported(site, "spread")).isEqualTo(sums(applied, LayoutsTest::month));
    assertThat(exported(site, "rows")).isEqualTo(sums(RECORDS, Use::customer));
    for (String customer : List.of("c0", "c1", "c2")) {
      List<Integer> own =
          IntStream.range(0, applied)
              .filter(i -> use(i).customer().equals(customer))
              .boxed()
              .toList();
      assertThat(site.value("items", customer))
          .isEqualTo(Long.toString(own.stream().map(i -> use(i).item()).distinct().count()));
      assertThat(site.events(customer))
          .map(event -> event.get("record").asText())
          .containsExactlyInAnyOrderElementsOf(own.stream().map(LayoutsTest::line).toList());
    }
    assertThat(site.status().get("records").asLong()).isEqualTo(applied + RECORDS);
  }

  private static String month(Use use) {
    return use.customer() + " " + use.time().toString().substring(0, 7);
  }

  private static Map<String, Long> sums(int records, Function<Use, String> key) {
    Map<String, Long> sums = new TreeMap<>();
    IntStream.range(0, records)
        .mapToObj(LayoutsTest::use)
        .forEach(use -> sums.merge(key.apply(use), use.tokens(), Long::sum));
    return sums;
  }

  private static Map<String, Long> exported(Site site, String state) {
    Map<String, Long> values = new TreeMap<>();
    for (JsonNode row : site.export(state)) {
      JsonNode key = row.get("key");
      values.put(
          key.isArray()
              ? key.valueStream().map(JsonNode::asText).collect(joining(" "))
              : key.asText(),
          row.get("value").asLong());
    }
    return values;
  }
}
