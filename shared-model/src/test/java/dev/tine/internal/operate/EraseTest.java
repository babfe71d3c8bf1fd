package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.json.Json;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.StoreException;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class EraseTest {
  private static final String GONE = "gone-customer";

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "CACHE")
  void nothingOfTheSubjectIsLeftInAnyValueOrFileAndTheOthersKeepAll(Place place) {
    Billing billing =
        new Billing(
            place,
            state -> state.emitWhen("quota", (key, total) -> total > 0).emitOnClose("invoice"));
    billing.rig.send(use(GONE, 5, 2), use("acme", 7, 2));
    billing.rig.send(use(GONE, 6, 3), use(GONE, 1, 2));
    billing.rebuild("credits");
    billing.close(MARCH);
    billing.rig.send(use(GONE, 8, 2), use("acme", 9, 2), use("acme", 1, 3), use("acme", 2, 3));
    billing.rig.dieBefore(Rig::isCommit, billing.rig.next(use(GONE, 4, 3)));
    assertThat(dump(billing)).contains(GONE);

    assertThat(billing.erase(GONE).notes())
        .anyMatch(note -> note.contains("name no subject") && note.contains("all"))
        .anyMatch(note -> note.contains("Backups"));

    assertThat(dump(billing)).doesNotContain(GONE).contains("acme");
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
    assertThat(Rig.json(billing.rig.queries.status()).toString()).doesNotContain(GONE);
    assertThat(
            Stream.concat(
                billing.rig.store.memory.items().stream(), billing.apart.items().stream()))
        .filteredOn(item -> item.key().toString().contains(GONE))
        .allSatisfy(
            item ->
                assertThat(((Cell) item).expires())
                    .as("a tombstone's expiry")
                    .isBetween(1L, billing.rig.now / 1000 + 86_400));

    List.of("credits", "all").forEach(billing::rebuild);
    assertThat(billing.credits(GONE, 3)).isEqualTo("null");
    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("3");
  }

  @Test
  void aReplayOrALateWriteBringsNothingBackAndANewRecordCounts() {
    Billing billing = new Billing(Place.PER_KEY);
    List<Message> batch = billing.rig.next(use(GONE, 5, 3));
    List<Store.Put> puts = new ArrayList<>();
    billing.rig.store.afterPut = puts::add;
    billing.rig.ingest(batch);
    billing.rig.store.afterPut = put -> {};
    billing.erase(GONE);

    billing.rig.store.put(puts);
    assertThat(billing.rig.ingest(batch).duplicates()).isEqualTo(1);

    assertThat(dump(billing)).doesNotContain(GONE);
    billing.rig.send(use(GONE, 2, 3));
    assertThat(billing.credits(GONE, 3)).isEqualTo("2");
    assertThat(billing.rig.store.all(Cell.class))
        .filteredOn(Rig.cellOf(GONE))
        .allMatch(cell -> cell.expires() == Item.NEVER);
  }

  @Test
  void aWriterThatStallsAfterReadingItsReceiptsWritesNothingOfTheSubject() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 1, 3));
    Ingestor stalling = billing.rig.ingestor;
    billing.rig.restart();
    // New orders make the first writer read the heads once more, after its receipts.
    billing.close(MARCH);
    List<Message> batch = billing.rig.next(use(GONE, 5, 3));
    ScriptedStore store = billing.rig.store;
    store.reads.clear();
    store.beforeGet =
        keys -> {
          if (!store.reads.isEmpty()) {
            store.beforeGet = any -> {};
            assertThat(billing.rig.ingest(batch).duplicates()).isZero();
            billing.erase(GONE);
            store.written.clear();
          }
        };

    Outcome outcome = stalling.ingest(Rig.STREAM, batch, billing.rig.deadline());

    assertThat(outcome.duplicates()).isEqualTo(1);
    assertThat(store.written).noneMatch(Cell.class::isInstance);
  }

  @Test
  void aStepThatStallsPastTheEndOfItsEraseDiscardsNoLaterDeadLetter() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use(GONE, 5, 3));
    billing.close(MARCH);
    Operations stalling = billing.operations();
    billing.rig.restart();
    ScriptedStore store = billing.rig.store;
    // The step reads the manifest, stalls, and then reads a head that is newer than the manifest.
    store.afterGet =
        (keys, found) -> {
          long orders = billing.manifest().orders().version();
          if (billing.manifest().orders().erasing().isPresent()
              && store.all(Head.class).get(0).orders() == orders
              && found.values().stream().anyMatch(Manifest.class::isInstance)) {
            store.afterGet = (any, items) -> {};
            billing.erase(GONE);
            billing.rig.send(use(GONE, 8, 2));
            store.all(Head.class).forEach(head -> found.put(head.key(), head));
          }
        };

    stalling.erase(GONE, OptionalLong.empty(), billing.rig.deadline());

    assertThat(billing.rig.deadLetters()).singleElement().asString().contains(GONE);
  }

  @Test
  void aDeadLetterWhoseBurialWasUndoneGoesToo() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 1, 3));
    billing.close(MARCH);
    billing.rig.send(use(GONE, 8, 2));
    billing.rig.store.before(
        Cell.class::isInstance,
        put -> {
          throw new StoreException("The store is down.", null);
        });
    billing.rig.store.after(
        Cell.class::isInstance,
        undo -> {
          throw new ScriptedStore.Death();
        });
    assertThatThrownBy(() -> billing.erase(GONE)).isInstanceOf(ScriptedStore.Death.class);
    billing.rig.restart();
    billing.erase(GONE);

    assertThat(dump(billing)).doesNotContain(GONE);
  }

  @Test
  void keysThatHaveSpilledFromABucketGoToo() {
    Billing billing = new Billing(Place.PACKED);
    billing.rig.send(
        IntStream.range(0, 600)
            .mapToObj(
                n ->
                    Json.write(
                        new Use(
                            n % 2 == 0 ? GONE : "acme", "model-" + "x".repeat(40) + n, 1, MARCH)))
            .toArray(String[]::new));

    billing.erase(GONE);

    assertThat(dump(billing)).doesNotContain(GONE);
    assertThat(Rig.pages(cursor -> billing.rig.queries.export("models", cursor))).hasSize(300);
  }

  @Test
  void aDeadLetterWhoseSubjectCannotBeToldIsNamed() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 1, 3), "{\"customer\":\"" + GONE);

    assertThat(billing.erase(GONE).notes())
        .anyMatch(note -> note.contains(billing.rig.deadLetterIds().get(0)))
        .anyMatch(note -> note.endsWith("cannot be told: 1."));
  }

  @Test
  void itIsRefusedWhereKeysCannotBeListedOrThereAreNoSubjects() {
    assertStops(() -> new Billing(Place.CACHE).erase(GONE), Kind.BAD_REQUEST, "memcached");
    assertStops(
        () -> new Billing(Place.PER_KEY).erase(" "), Kind.BAD_REQUEST, "subject is missing");
    Rig words = Rig.wordCount();
    assertStops(
        () -> new Operations(words.ingestor).erase(GONE, OptionalLong.empty(), words.deadline()),
        Kind.BAD_REQUEST,
        "no subjects");
  }

  @Test
  void entriesFromBeforeTheStateHadOtherKeysGoToo() {
    Billing billing =
        new Billing(Place.PER_KEY, state -> state.emitWhen("quota", (key, total) -> true));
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
  }

  /** All that is stored, with nothing deflated, but for the keys of items. */
  private static String dump(Billing billing) {
    StringBuilder text = new StringBuilder();
    Stream.concat(billing.rig.store.memory.items().stream(), billing.apart.items().stream())
        .forEach(
            item -> {
              if (item instanceof Cell cell) {
                Stream.of(cell.value(), cell.prev())
                    .filter(Objects::nonNull)
                    .forEach(value -> text.append(value.bytes()));
              } else {
                text.append(ItemFormat.encode(item));
              }
            });
    billing.files.names().forEach(name -> text.append(billing.files.get(name)));
    return text.toString();
  }
}
