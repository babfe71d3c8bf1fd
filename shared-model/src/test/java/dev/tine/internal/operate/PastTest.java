package dev.tine.internal.operate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.GroupedStream;
import dev.tine.OnConflict;
import dev.tine.State;
import dev.tine.Topology;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.json.Json;
import dev.tine.internal.store.Item;
import dev.tine.rig.Rig;
import dev.tine.testing.LocalDriver;
import dev.tine.testing.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The past does not change by accident: lookups, event ids and the end of the history. */
class PastTest {
  private static final Duration KEEP = Duration.ofDays(400);

  record Terms(String customer, long price, long quota, Instant since) {}

  record Call(String id, String customer, long tokens, Instant time) {}

  private final ManualClock clock = new ManualClock(Rig.START);
  private LocalDriver driver = new LocalDriver(topology(OnConflict.DEAD_LETTER, 1), clock);

  private static Topology topology(OnConflict onConflict, long factor) {
    Topology topology = new Topology("job");
    State<String, Terms> terms =
        topology
            .newStream("terms", Decoders.json(Terms.class))
            .groupBy(Terms::customer)
            .persistentAggregate(
                "terms", Aggregators.latest(Terms::since, one -> one, Codecs.json(Terms.class)))
            .bySubject();
    GroupedStream<Windowed<String>, Call> priced =
        topology
            .newStream("calls", Decoders.json(Call.class))
            .dedupeBy(Call::id, KEEP, onConflict)
            .keepHistory(Call::customer, Call::time, KEEP)
            .lookup(
                terms,
                Call::customer,
                (call, its) ->
                    new Call(
                        call.id(),
                        call.customer(),
                        factor * call.tokens() * (its == null ? 1 : its.price()),
                        call.time()))
            .groupBy(Call::customer)
            .window(Windows.months(ZoneOffset.UTC), Call::time);
    priced
        .persistentAggregate("cost", Aggregators.sum(Call::tokens))
        .bySubject()
        .acceptLate()
        .emitWhen("quota", terms, Windowed::key, (cost, its) -> cost >= its.quota());
    priced
        .persistentAggregate("dearest", Aggregators.max(Call::tokens, Codecs.longs()))
        .bySubject()
        .acceptLate();
    return topology;
  }

  @Test
  void aCancelAndARebuildUseThePriceThatEachRecordSaw() {
    terms(10, 1_000_000);
    call("a", 100);
    call("b", 1);
    terms(3, 1_000_000);

    cancel(100);
    assertThat(figures()).containsExactly(10L, 10L);

    List.of("cost", "dearest").forEach(driver::rebuild);
    assertThat(figures()).containsExactly(10L, 10L);
  }

  @Test
  void recordsThatShareSomeOfTheirLookupsEachKeepAllOfTheirOwn() {
    Topology topology = new Topology("job");
    State<String, Long> prices =
        topology
            .newStream("prices", Decoders.json(Call.class))
            .groupBy(Call::id)
            .persistentAggregate("prices", Aggregators.sum(Call::tokens));
    topology
        .newStream("calls", Decoders.json(Call.class))
        .keepHistory(Call::customer, Call::time, KEEP)
        .lookup(prices, call -> "base", PastTest::times)
        .lookup(prices, Call::id, PastTest::times)
        .lookup(prices, call -> "tax", PastTest::times)
        .groupBy(Call::id)
        .persistentAggregate("cost", Aggregators.sum(Call::tokens));
    driver = new LocalDriver(topology, clock);
    String[] rates = {json("base", 2), json("a", 3), json("b", 5), json("tax", 7)};
    driver.feed("prices", rates);
    driver.feed("calls", json("a", 1), json("b", 1), json("a", 10));
    driver.feed("prices", rates);

    driver.rebuild("cost");

    assertThat(driver.state("cost").values()).containsExactly(462L, 70L);
  }

  @Test
  void freshLookupsHoldForEveryLaterCancelAndRebuild() {
    terms(10, 1_000_000);
    call("a", 100);
    call("b", 20);
    call("c", 1);
    terms(3, 1_000_000);
    List.of("cost", "dearest").forEach(driver::rebuildWithFreshLookups);
    terms(7, 1_000_000);

    cancel(100);
    assertThat(figures()).containsExactly(63L, 60L);

    List.of("cost", "dearest", "cost").forEach(driver::rebuild);
    cancel(20);
    assertThat(figures()).containsExactly(3L, 3L);
  }

  @Test
  void aCorrectionCountsUnderACancelledIdAndAnEqualCopyDoesNot() {
    String wrong = call("a", 400);
    cancel(400);

    driver.feed("calls", wrong);
    String right = call("a", 4);
    driver.feed("calls", wrong, right);

    assertThat(figures()).containsExactly(4L, 4L);
    assertThat(driver.deadLetters()).isEmpty();
  }

  @Test
  void underKeepFirstTheCorrectionIsADeadLetterThatSaysHowToLetItCount() {
    driver = new LocalDriver(topology(OnConflict.KEEP_FIRST, 1), clock);
    call("a", 400);
    cancel(400);

    call("a", 4);

    assertThat(driver.deadLetters()).singleElement().asString().contains("cancelled", "replay it");
    assertThat(driver.state("cost").values()).containsExactly(0L);
  }

  @Test
  void aRecordWhoseIdMayHaveBeenForgottenIsNotBilledAgain() {
    String first = call("a", 100);
    clock.advance(Duration.ofDays(410));
    // The test's store deletes no expired id, so another id stands for one that has been deleted.
    driver.feed("calls", first, first.replace("\"a\"", "\"forgotten\""));

    assertThat(figures()).containsExactly(100L, 100L);
    assertThat(driver.deadLetters())
        .isNotEmpty()
        .allMatch(letter -> letter.cause().contains("may be a copy"));
  }

  @Test
  void norIsADeadLetterThatWasSentAgainAndIsReplayedThatLate() {
    Rig rig =
        new Rig(
            topology ->
                topology
                    .newStream(Rig.STREAM, Decoders.json(Call.class))
                    .dedupeBy(Call::id, KEEP)
                    .keepHistory(Call::customer, Call::time, KEEP)
                    .refuseAhead(Call::time, Duration.ofHours(1))
                    .persistentAggregate("tokens", Aggregators.sum(Call::tokens)));
    String early = Json.write(new Call("a", "acme", 100, Rig.START.plusSeconds(7_200)));
    rig.send(early);
    rig.now += Duration.ofDays(1).toMillis();
    rig.send(early);
    rig.checkpoint();
    rig.now += Duration.ofDays(410).toMillis();
    rig.store.delete(
        rig.store.memory.items().stream()
            .filter(item -> item.expires() != Item.NEVER && item.expires() <= rig.now / 1000)
            .map(Item::key)
            .toList());

    new Replays(rig.ingestor).replay(rig.deadLetterIds(), rig.deadline());

    assertThat(rig.value("tokens", State.GLOBAL)).isEqualTo("100");
    assertThat(rig.deadLetters()).singleElement().asString().contains("may be a copy");
  }

  @Test
  void aStreamThatBeginsToKeepItsIdsBySubjectStillKnowsTheEarlierOnes() {
    Rig rig =
        new Rig(
            topology ->
                topology
                    .newStream(Rig.STREAM, Decoders.json(Call.class))
                    .dedupeBy(Call::id, KEEP)
                    .persistentAggregate("tokens", Aggregators.sum(Call::tokens)));
    String first = Json.write(new Call("a", "acme", 100, Rig.START));
    String second = Json.write(new Call("b", "acme", 1, Rig.START));
    rig.send(first);
    rig.checkpoint();
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.json(Call.class))
                .dedupeBy(Call::id, KEEP)
                .idsBySubject(Call::customer, Call::time)
                .persistentAggregate("tokens", Aggregators.sum(Call::tokens)));

    rig.send(first, second, first.replace("100", "250"));
    rig.send(first, second);

    assertThat(rig.value("tokens", State.GLOBAL)).isEqualTo("101");
    assertThat(rig.deadLetters()).singleElement().asString().contains("other content");
  }

  @Test
  void pastTheHistorysEndACancelAndARebuildCoverTheWindowsThatItHasWhole() {
    call("old", 5);
    clock.advance(Duration.ofDays(410));
    call("a", 100);
    call("b", 7);

    cancel(100);
    assertThat(figures()).containsExactly(5L, 7L, 5L, 7L);

    driver.deploy(topology(OnConflict.DEAD_LETTER, 2));
    assertThat(driver.rebuild("cost")).singleElement().asString().contains("left as they are");
    assertThat(driver.state("cost").values()).containsExactly(5L, 14L);
  }

  @Test
  void aCustomerWhoTopsUpAndRunsOutAgainIsWarnedAgainWithNoSweepBetween() {
    terms(1, 100);
    call("a", 100);
    terms(1, 200);
    call("b", 101);
    terms(1, 300);
    terms(1, 150);

    assertThat(driver.outbox()).map(LocalDriver.Entry::value).containsExactly("100", "201", "201");
  }

  private void terms(long price, long quota) {
    clock.advance(Duration.ofSeconds(1));
    driver.feed("terms", Json.write(new Terms("acme", price, quota, clock.instant())));
  }

  private static Call times(Call call, Long price) {
    return new Call(call.id(), call.customer(), call.tokens() * price, call.time());
  }

  private String json(String id, long tokens) {
    return Json.write(new Call(id, "acme", tokens, clock.instant()));
  }

  private String call(String id, long tokens) {
    String record = json(id, tokens);
    driver.feed("calls", record);
    return record;
  }

  private void cancel(long tokens) {
    driver.cancel(
        driver.events("acme").stream()
            .filter(event -> event.record().contains(":" + tokens + ","))
            .findFirst()
            .orElseThrow()
            .ref());
  }

  /** Each month's cost, and then each month's dearest call. */
  private List<Object> figures() {
    List<Object> figures = new ArrayList<>(driver.state("cost").values());
    figures.addAll(driver.state("dearest").values());
    return figures;
  }
}
