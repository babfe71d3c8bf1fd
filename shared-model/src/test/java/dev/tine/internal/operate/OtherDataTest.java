package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Versions;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.internal.store.Bytes;
import dev.tine.rig.Rig;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Ten times as much other data costs an operation no more than a few requests. */
class OtherDataTest {
  private static final int FEW = 8;

  @Test
  void otherStatesCostAnExportACloseARebuildAndAnEraseNothing() {
    Map<String, Consumer<Billing>> deeds =
        new TreeMap<>(
            Map.of(
                "export",
                    billing ->
                        assertThat(
                                Rig.pages(cursor -> billing.rig.queries.export("credits", cursor)))
                            .hasSize(1),
                "close",
                    billing -> assertThat(billing.close(MARCH).counts().handled()).isEqualTo(1),
                "rebuild",
                    billing ->
                        assertThat(billing.rebuild("credits").counts().handled()).isEqualTo(1),
                "the erase, last", billing -> billing.erase("acme")));

    compare(deeds, withOtherState(4_000), withOtherState(40_000));
  }

  @Test
  void otherSubjectsAndOtherTimesCostAListOfEventsAndAnEraseNothing() {
    Map<String, Consumer<Billing>> deeds =
        new TreeMap<>(
            Map.of(
                "a list of events",
                    billing ->
                        assertThat(
                                Rig.pages(
                                    cursor ->
                                        billing
                                            .rig
                                            .queries
                                            .history()
                                            .events("acme", null, MARCH.toString(), cursor)))
                            .hasSize(1),
                "erase", billing -> billing.erase("small")));

    compare(deeds, withOtherRecords(2_000), withOtherRecords(20_000));
  }

  @Test
  void aCloseWithADatedLookupReadsOnlyTheRecordsOfSubjectsWhoseVersionsHaveChanged() {
    Map<String, Consumer<Billing>> deeds =
        Map.of(
            "close",
            billing -> {
              price(billing, 2, "small", 7);
              assertThatThrownBy(() -> billing.close(MARCH)).hasMessageContaining("other versions");
              price(billing, 3, "small", 1);
              assertThat(billing.close(MARCH).counts().handled()).isZero();
            });

    compare(deeds, withPricedRecords(2_000), withPricedRecords(20_000));
  }

  private static Billing withPricedRecords(int records) {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.deploy(
        topology -> {
          State<String, Versions<Long>> prices =
              topology
                  .newStream("prices", Decoders.json(Use.class))
                  .groupBy(Use::customer)
                  .persistentAggregate(
                      "prices",
                      Aggregators.versions(
                          price -> Optional.of(price.time()), Use::tokens, Codecs.longs()))
                  .bySubject();
          Billing.invoiced(
              topology
                  .newStream(Rig.STREAM, Decoders.json(Use.class))
                  .keepHistory(Use::customer, Use::time, billing.keep)
                  .lookup(prices, Use::customer, Use::time, (use, price) -> Map.entry(use, price))
                  .groupBy(one -> one.getKey().customer())
                  .window(billing.months, one -> one.getKey().time())
                  .persistentAggregate("credits", Aggregators.sum(Map.Entry::getValue))
                  .bySubject());
        });
    price(billing, 0, "acme", 1);
    price(billing, 1, "small", 1);
    billing.rig.send(use("small", 1, 2));
    billing.rig.send(
        IntStream.range(0, records)
            .mapToObj(n -> use("acme", 31L * n * n, 2))
            .toArray(String[]::new));
    assertThat(billing.close(MARCH).counts().handled()).isEqualTo(2);
    billing.rig.checkpoint();
    return billing;
  }

  private static void price(Billing billing, int sequence, String customer, long price) {
    List<Message> batch = List.of(Rig.record("prices", sequence + 1, use(customer, price, 1)));
    assertThat(billing.rig.ingestor.ingest("prices", batch, billing.rig.deadline()).applied())
        .isOne();
  }

  private static void compare(Map<String, Consumer<Billing>> deeds, Billing less, Billing more) {
    deeds.forEach(
        (name, deed) ->
            assertThat(requests(more, deed))
                .as(name)
                .isLessThanOrEqualTo(requests(less, deed) + FEW));
  }

  private static int requests(Billing billing, Consumer<Billing> deed) {
    AtomicInteger requests = new AtomicInteger();
    billing.rig.restart();
    billing.beforeEachRequest(requests::incrementAndGet);
    deed.accept(billing);
    return requests.get();
  }

  private static Billing withOtherState(int keys) {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.deploy(
        topology -> {
          Billing.invoiced(
              topology
                  .newStream(Rig.STREAM, Decoders.json(Use.class))
                  .keepHistory(Use::customer, Use::time, billing.keep)
                  .groupBy(Use::customer)
                  .window(billing.months, Use::time)
                  .persistentAggregate("credits", Aggregators.sum(Use::tokens))
                  .bySubject());
          topology
              .newStream("words", Decoders.text())
              .groupBy(word -> word)
              .persistentAggregate("counts", Aggregators.count());
        });
    billing.rig.send(use("acme", 5, 2));
    List<Message> words =
        IntStream.range(0, keys)
            .mapToObj(n -> Rig.record("words", n + 1, Bytes.of("w" + n).digest()))
            .toList();
    assertThat(billing.rig.ingestor.ingest("words", words, billing.rig.deadline()).applied())
        .isEqualTo(keys);
    billing.rig.checkpoint();
    return billing;
  }

  private static Billing withOtherRecords(int records) {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 2), use("small", 1, 2));
    billing.rig.send(
        IntStream.range(0, records)
            .mapToObj(n -> use(n % 2 == 0 ? "acme" : "c" + n, 31L * n * n, 3))
            .toArray(String[]::new));
    billing.rig.checkpoint();
    return billing;
  }
}
