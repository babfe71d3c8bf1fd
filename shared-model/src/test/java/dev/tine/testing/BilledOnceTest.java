package dev.tine.testing;

import static dev.tine.Aggregators.chain;
import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.max;
import static dev.tine.Aggregators.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Codecs;
import dev.tine.CombinerAggregator;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windowed;
import dev.tine.Windows;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What has been billed is neither billed again nor credited by accident. January has 100. */
class BilledOnceTest {
  private static final Instant FEBRUARY = Instant.parse("2026-02-01T00:00:00Z");
  private static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");
  private static final Windows MONTHS = Windows.months(ZoneOffset.UTC);

  record Use(String customer, long tokens, Instant time) {}

  record Totals(long tokens, long calls) {}

  private final ManualClock clock = new ManualClock(MARCH);
  private final LocalDriver driver = new LocalDriver(billed("meter", "invoice"), clock);

  @BeforeEach
  void billJanuary() {
    feed("uses", 100, "2026-01-10");
    driver.close(FEBRUARY);
  }

  @Test
  void entriesCannotChangeTheirNameOnceAPeriodIsBilled() {
    assertThatThrownBy(() -> driver.deploy(billed("meter", "bill")))
        .hasMessageContaining("'bill' in the place of 'invoice'");
    assertThatThrownBy(() -> driver.deploy(billed("other", "bill").dropState("meter")))
        .hasMessageContaining("'bill' in the place of 'invoice'");

    driver.deploy(billed("other", "invoice"));
    driver.close(MARCH);
    assertThat(issued()).containsExactly("invoice 100");
  }

  @Test
  void entriesThatWereAddedBesideOthersMayOutliveThem() {
    driver.deploy(
        topology(
            (topology, uses) -> {
              meter(uses, "meter", MONTHS, sum(Use::tokens)).emitOnClose("invoice");
              meter(uses, "calls", MONTHS, count()).emitOnClose("calls");
            }));
    driver.deploy(
        topology(
            (topology, uses) -> {
              topology.dropState("meter");
              meter(uses, "calls", MONTHS, count()).emitOnClose("calls");
            }));

    driver.close(MARCH);
    assertThat(issued()).containsExactly("calls 1", "invoice 100");
  }

  @Test
  void aStateThatHasOutlivedItsHistoryHandsOverToASecondOne() {
    Instant handover = Instant.parse("2027-05-01T00:00:00Z");
    Windows days = Windows.days(ZoneOffset.UTC);
    clock.advance(Duration.between(MARCH, handover).plusDays(5));
    driver.close(Instant.parse("2027-04-01T00:00:00Z"));
    feed("uses", 20, "2027-04-30");

    assertThatThrownBy(
            () ->
                driver.deploy(
                    topology(
                        (topology, uses) ->
                            meter(uses, "meter", days, sum(Use::tokens)).emitOnClose("invoice"))))
        .hasMessageContaining("with a second state");
    driver.deploy(
        topology(
            (topology, uses) -> {
              Stream<Use> earlier = uses.filter(use -> use.time().isBefore(handover));
              Stream<Use> later = uses.filter(use -> !use.time().isBefore(handover));
              meter(earlier, "meter", MONTHS, sum(Use::tokens)).emitOnClose("invoice");
              meter(later, "daily", days, sum(Use::tokens)).emitOnClose("invoice-daily");
            }));
    feed("uses", 3, "2027-05-02");

    driver.close(clock.instant());
    assertThat(issued()).containsExactly("invoice 100", "invoice 20", "invoice-daily 3");
  }

  @Test
  void aRebuildDoesNotCreditTheRecordsOfADroppedStream() {
    Topology both =
        topology(
            (topology, uses) ->
                meter(uses.merge(stream(topology, "old")), "meter", MONTHS, sum(Use::tokens))
                    .emitOnClose("invoice"));
    driver.deploy(both);
    feed("old", 20, "2026-02-10");
    driver.deploy(billed("meter", "invoice").dropStream("old"));
    driver.close(MARCH);

    assertThatThrownBy(() -> driver.rebuild("meter"))
        .hasMessageContainingAll("stream 'old'", "Declare it again");
    driver.deploy(both);
    driver.rebuild("meter");

    driver.close(MARCH);
    assertThat(issued()).containsExactly("invoice 100", "invoice 20");
  }

  @Test
  void aCustomerWhoComesBackAfterAnEraseGetsEntriesWithNewIds() {
    String first = driver.outbox().get(0).id();
    String second = idAfterAnErase();

    assertThat(List.of(first, second, idAfterAnErase())).doesNotHaveDuplicates();
  }

  @Test
  void aNumberThatBecomesARecordIsCreditedBeforeItIsBilledAgain() {
    driver.deploy(
        topology(
            (topology, uses) ->
                meter(uses, "meter", MONTHS, chain(sum(Use::tokens), count(), Totals::new))
                    .emitOnClose("invoice")));
    driver.rebuild("meter");
    driver.close(FEBRUARY);
    feed("uses", 5, "2026-01-11");
    driver.close(FEBRUARY);

    assertThat(issued())
        .containsExactly(
            "invoice 100",
            "invoice -100",
            "invoice {\"tokens\":100,\"calls\":1}",
            "invoice {\"tokens\":5,\"calls\":1}");
    assertThat(driver.outbox()).map(LocalDriver.Entry::id).doesNotHaveDuplicates();
  }

  @Test
  void aCancelThatNoCloseCouldCreditIsRefused() {
    Windows brief = MONTHS.retention(Duration.ofDays(10));
    LocalDriver other =
        new LocalDriver(
            topology(
                (topology, uses) ->
                    meter(uses, "meter", brief, sum(Use::tokens)).emitOnClose("invoice")),
            clock);
    other.feed("uses", use(7, "2026-02-10"));
    clock.advance(Duration.ofDays(20));
    other.close(clock.instant());
    String ref = other.events("acme").get(0).ref();

    assertThatThrownBy(() -> other.cancel(ref)).hasMessageContainingAll("2026-02", "--force");
    other.cancel(ref, true);
    assertThat(other.events("acme")).singleElement().matches(LocalDriver.Event::cancelled);
  }

  @Test
  void theHistoryCannotVouchForIdsUnderAnotherSubject() {
    Topology refiled = new Topology("billing");
    Stream<Use> uses =
        refiled
            .newStream("uses", Decoders.json(Use.class))
            .dedupeBy(use -> use.customer() + use.time(), Duration.ofDays(400))
            .keepHistory(use -> "org-" + use.customer(), Use::time, Duration.ofDays(400));
    meter(uses, "meter", MONTHS, sum(Use::tokens)).emitOnClose("invoice");

    assertThatThrownBy(() -> driver.deploy(refiled)).hasMessageContaining("idsVersion(2)");
  }

  @Test
  void theNameOfAnAlertCannotBeGivenToInvoices() {
    driver.deploy(
        topology(
            (topology, uses) ->
                meter(uses, "meter", MONTHS, sum(Use::tokens))
                    .emitOnClose("invoice")
                    .emitWhen("large", (key, total) -> total > 150)));
    feed("uses", 200, "2026-02-10");

    assertThatThrownBy(
            () ->
                driver.deploy(
                    topology(
                        (topology, uses) ->
                            meter(uses, "meter", MONTHS, sum(Use::tokens))
                                .emitOnClose("invoice")
                                .emitOnClose("large"))))
        .hasMessageContaining("entries 'large' of emitWhen");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-02-01T00:00:00Z", "2026-02-25T00:00:00Z"})
  void aReadingThatHoldsOnAfterACloseIsNotBilledAtAnOldRate(Instant closed) {
    LocalDriver storage = new LocalDriver(gauge(1), clock);
    storage.feed("uses", use(1, "2026-01-01"));
    storage.close(closed);
    storage.deploy(gauge(10));
    storage.feed("uses", use(1, "2026-02-15"));

    assertThatThrownBy(() -> storage.close(MARCH)).hasMessageContaining("tine rebuild level");
    storage.rebuild("level");
    storage.close(MARCH);
    assertThat(storage.outbox())
        .map(LocalDriver.Entry::value)
        .containsExactly("\"31\"", "\"279\"", "\"280\"");
  }

  @Test
  void aReadingThatWasReplacedInAClosedPeriodKeepsItsRate() {
    LocalDriver storage = new LocalDriver(gauge(1), clock);
    storage.feed("uses", use(1, "2026-01-01"));
    storage.close(FEBRUARY);
    storage.deploy(gauge(10));
    storage.feed("uses", use(1, "2026-02-01"));

    storage.close(MARCH);
    assertThat(storage.outbox()).map(LocalDriver.Entry::value).containsExactly("\"31\"", "\"280\"");
  }

  @Test
  void aPeakThatTwoRatesHaveWrittenIsRefusedUntilItIsRebuilt() {
    LocalDriver peaks = new LocalDriver(peak(10, true), clock);
    peaks.feed("uses", use(100, "2026-02-10"));
    peaks.deploy(peak(3, true));
    peaks.feed("uses", use(200, "2026-02-11"));

    assertThatThrownBy(() -> peaks.close(MARCH)).hasMessageContaining("tine rebuild peak");
    peaks.rebuild("peak");
    peaks.close(MARCH);
    assertThat(peaks.outbox()).map(LocalDriver.Entry::value).containsExactly("600");
  }

  @Test
  void aPeakThatIsBilledLaterNeedsNoRebuild() {
    LocalDriver peaks = new LocalDriver(peak(3, false), clock);
    peaks.feed("uses", use(100, "2026-02-10"), use(200, "2026-02-11"));
    peaks.deploy(peak(3, true));

    peaks.cancel(peaks.events("acme").get(1).ref());
    peaks.close(MARCH);
    assertThat(peaks.outbox()).map(LocalDriver.Entry::value).containsExactly("300");
  }

  private static Topology peak(long rate, boolean billed) {
    return topology(
        (topology, uses) -> {
          State<Windowed<String>, Long> peak =
              meter(uses, "peak", MONTHS, max(use -> use.tokens() * rate, Codecs.longs()));
          if (billed) {
            peak.emitOnClose("peak");
          }
        });
  }

  private static Topology gauge(long rate) {
    return topology(
        (topology, uses) ->
            uses.groupBy(Use::customer)
                .persistentGauge("level", Use::time, use -> BigDecimal.valueOf(use.tokens() * rate))
                .bySubject()
                .acceptLate()
                .emitOnClose("days", MONTHS, level -> level.sum(Duration.ofDays(1), 0)));
  }

  private String idAfterAnErase() {
    driver.erase("acme");
    feed("uses", 5, "2026-01-20");
    driver.close(FEBRUARY);
    assertThat(issued()).containsExactly("invoice 5");
    return driver.outbox().get(0).id();
  }

  private List<String> issued() {
    return driver.outbox().stream().map(entry -> entry.name() + " " + entry.value()).toList();
  }

  private void feed(String stream, long tokens, String day) {
    driver.feed(stream, use(tokens, day));
  }

  private static String use(long tokens, String day) {
    return "{\"customer\":\"acme\",\"tokens\":%s,\"time\":\"%sT00:00:00Z\"}".formatted(tokens, day);
  }

  private static Topology billed(String state, String entries) {
    return topology(
        (topology, uses) -> meter(uses, state, MONTHS, sum(Use::tokens)).emitOnClose(entries));
  }

  private static Topology topology(BiConsumer<Topology, Stream<Use>> states) {
    Topology topology = new Topology("billing");
    states.accept(topology, stream(topology, "uses"));
    return topology;
  }

  private static Stream<Use> stream(Topology topology, String name) {
    return topology
        .newStream(name, Decoders.json(Use.class))
        .keepHistory(Use::customer, Use::time, Duration.ofDays(400));
  }

  private static <A, V> State<Windowed<String>, V> meter(
      Stream<Use> uses, String name, Windows windows, CombinerAggregator<Use, A, V> aggregator) {
    return uses.groupBy(Use::customer)
        .window(windows, Use::time)
        .persistentAggregate(name, aggregator)
        .bySubject()
        .acceptLate();
  }
}
