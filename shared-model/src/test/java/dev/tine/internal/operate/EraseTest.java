package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.json.Json;
import dev.tine.internal.log.Tuning;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Store;
import dev.tine.rig.Rig;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class EraseTest {
  /** No other key starts as this does, so a sorted file holds it whole. */
  private static final String GONE = "gone-customer";

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "CACHE")
  void noByteOfTheSubjectIsLeftInAnyItemOrFileAndTheOthersKeepAll(Place place) {
    for (Tuning tuning : List.of(Tuning.SHIPPED, Rig.TINY)) {
      Billing billing =
          new Billing(
              place,
              state -> state.emitWhen("quota", (key, total) -> total > 0).emitOnClose("invoice"),
              tuning);
      billing.rig.send(use(GONE, 5, 2), use("acme", 7, 2));
      billing.rig.send(use(GONE, 6, 3), use(GONE, 1, 2));
      billing.rebuild("credits");
      billing.close(MARCH);
      billing.rig.checkpoint();
      billing.rig.send(use(GONE, 8, 2), use("acme", 9, 2), use("acme", 1, 3), use("acme", 2, 3));
      billing.rig.dieBefore(
          Rig::isCommit,
          billing.rig.next(
              IntStream.range(0, 1_000).mapToObj(n -> use(GONE, 31L * n * n * n, 3)).toList()));
      assertThat(Remains.of(billing)).contains("\"customer\":\"" + GONE);

      assertThat(billing.erase(GONE).notes())
          .anyMatch(note -> note.contains("name no subject") && note.contains("all"))
          .anyMatch(note -> note.contains("Backups"));

      assertThat(Remains.of(billing)).doesNotContain(GONE).contains("\"customer\":\"acme");
      assertThat(
              List.of(
                  billing.credits(GONE, 2),
                  billing.credits(GONE, 3),
                  billing.rig.value("peak", GONE)))
          .containsOnly("null");
      assertThat(billing.events(GONE)).isEmpty();
      assertThat(billing.rig.queries.drpc("users", "large")).isEqualTo("[[\"acme\"]]");
      assertThat(billing.rig.queries.drpc("months", "acme"))
          .isEqualTo("[[\"7 true\"],[\"3 false\"]]");
      assertThat(billing.outbox()).hasSize(3).allMatch(entry -> entry.contains("acme"));
      assertThat(billing.rig.deadLetters()).singleElement().asString().contains("acme");
      assertThat(billing.rig.queries.status()).doesNotContain(GONE);
      assertThat(Remains.items(billing))
          .filteredOn(item -> item.key().toString().contains(GONE))
          .allSatisfy(
              item ->
                  assertThat(item.expires())
                      .as("a tombstone's expiry")
                      .isBetween(1L, billing.rig.now / 1000 + 86_400));
      List.of("credits", "all").forEach(billing::rebuild);
      assertThat(billing.credits(GONE, 3)).isEqualTo("null");
      assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("3");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RUNS", "OPAQUE"})
  void aKeyThatHasOverflowedGoesAndSoDoesTheFailureThatNamedIt(Place place) {
    Billing billing = new Billing(place, Billing::invoiced);
    billing.rig.send(use(GONE, Long.MAX_VALUE, 2), use("acme", 7, 2));
    billing.rig.send(use(GONE, 1, 2));
    billing.rig.checkpoint();
    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, GONE);

    billing.erase(GONE);

    assertThat(Remains.of(billing)).doesNotContain(GONE);
    assertThat(billing.close(MARCH).counts().handled()).isZero();
  }

  @Test
  void aDeadLetterThatWasDiscardedEarlierGoesToo() {
    Billing billing = new Billing(Place.RUNS);
    billing.close(MARCH);
    billing.rig.send(use(GONE, 8, 2) + " ".repeat(1_000));
    billing.rig.checkpoint();
    new Replays(billing.rig.ingestor).discard(billing.rig.deadLetterIds(), billing.rig.deadline());

    billing.erase(GONE);

    assertThat(Remains.of(billing)).doesNotContain(GONE);
  }

  @ParameterizedTest
  @EnumSource(names = {"RUNS", "OPAQUE"})
  void aReplayOrALateWriteBringsNothingBackAndANewRecordCounts(Place place) {
    Billing billing = new Billing(place);
    List<Message> batch = billing.rig.next(use(GONE, 5, 3));
    List<Store.Put> puts = new ArrayList<>();
    billing.rig.store.afterPut = puts::add;
    billing.rig.ingest(batch);
    billing.rig.store.afterPut = put -> {};
    billing.erase(GONE);

    billing.rig.store.put(puts);
    assertThat(billing.rig.ingest(batch).duplicates()).isEqualTo(1);
    assertThat(Remains.of(billing)).doesNotContain(GONE);

    billing.rig.send(use(GONE, 2, 3));
    billing.rig.checkpoint();
    assertThat(billing.credits(GONE, 3)).isEqualTo("2");
    assertThat(Remains.items(billing))
        .filteredOn(Rig.cellOf(GONE))
        .allMatch(cell -> cell.expires() == Item.NEVER);
  }

  @Test
  void aWriterThatStallsOverTheEraseWritesNothingOfTheSubject() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 1, 3));
    Ingestor stalling = billing.rig.ingestor;
    billing.rig.restart();
    List<Message> batch = billing.rig.next(use(GONE, 5, 3));
    billing.rig.store.before(
        Rig::isCommit,
        put -> {
          assertThat(billing.rig.ingest(batch).applied()).isEqualTo(1);
          billing.erase(GONE);
        });

    Outcome outcome = stalling.ingest(Rig.STREAM, batch, billing.rig.deadline());

    assertThat(outcome.duplicates()).isEqualTo(1);
    assertThat(Remains.of(billing)).doesNotContain(GONE);
  }

  @Test
  void aStepThatStallsPastTheEndOfItsEraseDiscardsNoLaterDeadLetter() {
    Billing billing = new Billing(Place.RUNS);
    billing.close(MARCH);
    billing.rig.send(use(GONE, 5, 2));
    billing.dieIn(Operation.Phase.ERASING, () -> billing.erase(GONE));
    Operations stalling = billing.operations();
    billing.rig.restart();
    billing.rig.store.before(
        Rig::isCommit,
        put -> {
          billing.erase(GONE);
          billing.rig.send(use(GONE, 8, 2));
        });

    assertThat(stalling.erase(GONE, OptionalLong.empty(), billing.rig.deadline()).isDone())
        .isTrue();

    assertThat(billing.rig.deadLetters()).singleElement().asString().contains(GONE);
  }

  @Test
  void whileItRunsTheSubjectIsHiddenAndItsRecordsAreReportedAsDropped() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use(GONE, 5, 3));
    billing.dieIn(Operation.Phase.ERASING, () -> billing.erase(GONE));

    Outcome outcome = billing.rig.send(use(GONE, 1, 3), use("acme", 2, 3));

    assertThat(List.of(outcome.applied(), outcome.dropped())).containsExactly(1L, 1L);
    assertThat(billing.credits(GONE, 3)).isEqualTo("null");
    assertThat(billing.events(GONE)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"RUNS", "OPAQUE", "FILES"})
  void keysThatLieAmongManyOthersGoToo(Place place) {
    Billing billing = new Billing(place);
    billing.rig.send(
        IntStream.range(0, 2_400)
            .mapToObj(n -> Json.write(new Use(n % 2 == 0 ? GONE : "acme", "model-" + n, 1, MARCH)))
            .toArray(String[]::new));

    billing.erase(GONE);

    assertThat(Remains.of(billing)).doesNotContain(GONE);
    assertThat(Rig.pages(cursor -> billing.rig.queries.export("models", cursor))).hasSize(1_200);
  }

  @Test
  void aDeadLetterWhoseSubjectCannotBeToldIsNamed() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 1, 3), "{\"customer\":\"" + GONE);

    assertThat(billing.erase(GONE).notes())
        .anyMatch(note -> note.contains(billing.rig.deadLetterIds().get(0)))
        .anyMatch(note -> note.endsWith("cannot be told: 1."));
  }

  @Test
  void aMessageThatHasKilledTheFunctionIsNotDecodedAgain() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, EraseTest::decodeOrDie)
                .keepHistory(line -> line, line -> Rig.START, Duration.ofDays(1))
                .persistentAggregate("lines", Aggregators.count()));
    billing.rig.send("acme");
    billing.dieIn(Operation.Phase.ERASING, () -> billing.erase("acme"));

    assertThat(billing.rig.send("heap").deadLetters()).isEqualTo(1);

    assertThat(billing.erase("acme").notes()).anyMatch(note -> note.contains("cannot be told: 1"));
  }

  private static String decodeOrDie(byte[] record) {
    String line = new String(record, StandardCharsets.UTF_8);
    if (line.equals("heap")) {
      throw new OutOfMemoryError("Java heap space");
    }
    return line;
  }

  @Test
  void oneThatFindsNothingSaysSo() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 1, 3));

    assertThat(billing.erase("acm").notes())
        .anyMatch(note -> note.startsWith("Nothing was stored"));
    assertThat(billing.erase("acme").notes())
        .noneMatch(note -> note.startsWith("Nothing was stored"));
  }

  @Test
  void itIsRefusedWhereKeysCannotBeListedOrThereAreNoSubjects() {
    assertStops(() -> new Billing(Place.CACHE).erase(GONE), Kind.BAD_REQUEST, "memcached");
    assertStops(() -> new Billing(Place.RUNS).erase(" "), Kind.BAD_REQUEST, "subject is missing");
    Rig words = Rig.wordCount();
    assertStops(
        () -> new Operations(words.ingestor).erase(GONE, OptionalLong.empty(), words.deadline()),
        Kind.BAD_REQUEST,
        "no subjects");
  }

  @Test
  void entriesFromBeforeTheStateHadOtherKeysGoToo() {
    Billing billing =
        new Billing(Place.RUNS, state -> state.emitWhen("quota", (key, total) -> true));
    billing.rig.send(use(GONE, 5, 3), use("acme", 7, 3));
    billing.rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.json(Use.class))
                .keepHistory(Use::customer, Use::time, billing.keep)
                .groupBy(Use::customer)
                .persistentAggregate("credits", Aggregators.sum(Use::tokens))
                .bySubject());
    billing.rebuild("credits");

    billing.erase(GONE);

    assertThat(billing.outbox()).singleElement().asString().contains("acme");
    assertThat(Remains.of(billing)).doesNotContain(GONE);
  }
}
