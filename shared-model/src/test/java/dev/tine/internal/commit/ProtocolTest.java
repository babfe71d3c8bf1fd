package dev.tine.internal.commit;

import static dev.tine.rig.Rig.queued;
import static dev.tine.rig.Rig.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.TineException;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.IntentPart;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.StoreException;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AttemptTest {
  private final Rig rig = Rig.wordCount();

  @Test
  void aKeyThatTheReplayLacksIsCountedOnceWhenItsRecordReturns() {
    List<Message> batch = rig.next("cat", "dog");
    rig.dieBefore(Rig::isCommit, batch);

    rig.ingest(batch.get(0));
    assertThat(rig.value("counts", "dog")).isEqualTo("null");
    rig.ingest(batch.get(1));

    assertThat(List.of(rig.count("cat"), rig.count("dog"))).containsExactly(1L, 1L);
  }

  @Test
  void aQueryDoesNotSeeAnUncommittedValue() {
    rig.send("dog");
    rig.dieBefore(Rig::isCommit, rig.next("dog cat"));

    assertThat(rig.queries.keys("counts", List.of("dog", "cat")))
        .isEqualTo("{\"dog\":1,\"cat\":null}");
  }

  @Test
  void aWriteThatArrivesAfterTheReplayIsRefused() {
    List<Message> batch = rig.next("cat", "dog dog dog");
    Store.Put late = rig.dieBefore(Rig.cellOf("dog"), batch);
    rig.ingest(batch.get(0));

    assertThat(rig.store.put(List.of(late))).containsExactly(late);
    assertThat(rig.count("dog")).isZero();
  }

  @Test
  void aReceiptThatArrivesAfterItsUndoIsRefused() {
    Message message = queued("m", "dog");
    Store.Put late = rig.dieBefore(Receipt.class::isInstance, List.of(message));
    rig.now += 60_000;
    rig.send("cat");

    assertThat(rig.store.put(List.of(late))).containsExactly(late);
    assertThat(rig.ingest(message).applied()).isEqualTo(1);
  }

  @Test
  void requestsThatAreAllSentTwiceCostNoSecondAttempt() {
    rig.send("warm");
    rig.store.beforePut = put -> rig.store.memory.put(List.of(put));

    Outcome outcome = rig.send("dog dog");

    assertThat(outcome.applied()).isEqualTo(1);
    assertThat(rig.store.written.stream().filter(Rig.cellOf("dog"))).hasSize(1);
    assertThat(rig.count("dog")).isEqualTo(2);
  }

  @Test
  void aCommitThatLandsAfterItWasGivenUpOnIsNotUndoneAndIsReported() {
    rig.store.before(
        Rig::isCommit,
        commit -> {
          rig.store.before(Head.class::isInstance, undo -> rig.store.memory.put(List.of(commit)));
          throw new StoreException("timed out", null);
        });

    Outcome outcome = rig.send("dog");

    assertThat(List.of(outcome.applied(), outcome.duplicates())).containsExactly(1L, 0L);
    assertThat(outcome.commits()).singleElement().extracting(Outcome.Commit::txid).isEqualTo(1L);
    assertThat(rig.count("dog")).isEqualTo(1);
  }

  @Test
  void losingTheLaneToARivalWithSomeOfTheSameMessagesAcknowledgesNothingUncommitted() {
    rig.send("warm");
    rig.store.before(
        Head.class::isInstance,
        publish ->
            rig.newIngestor().ingest(Rig.STREAM, List.of(queued("a", "dog")), rig.deadline()));

    Outcome outcome = rig.ingest(queued("a", "dog"), queued("b", "cat"));

    assertThat(List.of(outcome.applied(), outcome.duplicates())).containsExactly(1L, 1L);
    assertThat(List.of(rig.count("dog"), rig.count("cat"))).containsExactly(1L, 1L);
  }

  @Test
  void aRedeliveredShardTakesOverItsLaneWithoutWaiting() {
    List<Message> batch = rig.next("dog");
    rig.dieBefore(Rig::isCommit, batch);

    Outcome outcome = rig.ingest(batch);

    assertThat(List.of(outcome.recoveries(), outcome.laneWaits())).containsExactly(1, 0);
    assertThat(outcome.commits().get(0).txid()).isEqualTo(1);
  }

  @Test
  void aRedeliveredMessageWaitsOutTheLeaseOfTheAttemptThatOwnsIt() {
    rig.dieBefore(Rig::isCommit, List.of(queued("m", "dog")));

    Outcome outcome = rig.ingest(queued("m", "dog"));

    assertThat(List.of(outcome.recoveries(), outcome.laneWaits())).containsExactly(1, 1);
    assertThat(rig.count("dog")).isEqualTo(1);
  }

  @Test
  void aLeaseFromAClockFarAheadDoesNotHoldALane() {
    rig.now += Duration.ofDays(1).toMillis();
    rig.dieBefore(Rig::isCommit, List.of(queued("m", "dog")));
    rig.now -= Duration.ofDays(1).toMillis();

    assertThat(rig.ingest(queued("m", "dog")).applied()).isEqualTo(1);
  }

  @Test
  void aSecondLaneIsOpenedOnlyWhenWritersMeet() {
    rig.ingest(record("a", 1, "dog"));
    rig.ingest(record("b", 1, "dog"));
    assertThat(rig.store.all(Head.class)).hasSize(1);

    rig.store.before(
        Rig::isCommit,
        commit ->
            rig.newIngestor().ingest(Rig.STREAM, List.of(record("b", 2, "dog")), rig.deadline()));
    rig.ingest(record("a", 2, "dog"));

    assertThat(rig.store.all(Head.class)).hasSize(2);
    assertThat(rig.count("dog")).isEqualTo(4);
  }

  @Test
  void aWarmBatchReadsOnceAndWritesItsKeysItsReceiptAndTheHeadTwice() {
    rig.send("cat dog");
    rig.store.reads.clear();
    rig.store.written.clear();

    rig.send("cat dog", "dog dog");

    assertThat(rig.store.reads).hasSize(1);
    assertThat(rig.store.written)
        .map(item -> item.getClass().getSimpleName())
        .containsExactly("Head", "Receipt", "Cell", "Cell", "Head");
  }

  @Test
  void cachedCellsAreDroppedOnceAnotherProcessHasUsedTheLane() {
    rig.send("dog");
    rig.newIngestor().ingest(Rig.STREAM, rig.next("dog"), rig.deadline());
    rig.send("dog");

    assertThat(rig.count("dog")).isEqualTo(3);
  }

  @Test
  void aLargeIntentIsUndoneFromItsOwnItemsAndThenDeleted() {
    List<Message> batch =
        rig.next(IntStream.range(0, 600).mapToObj(i -> i + "x".repeat(900)).toList());
    rig.dieBefore(Rig::isCommit, batch);
    assertThat(rig.store.all(IntentPart.class)).hasSize(2);

    rig.ingest(batch.subList(0, 300));

    assertThat(rig.store.all(IntentPart.class)).isEmpty();
    assertThat(Rig.pages(cursor -> rig.queries.export("counts", cursor))).hasSize(300);
  }

  @Test
  void aMissingIntentStopsTheLaneWithTheCause() {
    List<Message> batch = rig.next("x".repeat(900));
    rig.dieBefore(Rig::isCommit, batch);
    rig.store.delete(rig.store.all(IntentPart.class).stream().map(Item::key).toList());

    Rig.assertStops(() -> rig.ingest(batch), TineException.Kind.CONFLICT, "missing from the table");
  }

  @Test
  void aRecoveryThatRunsOutOfTimeIsTakenUpWhereItStopped() {
    List<Message> batch = rig.next(IntStream.range(0, 2_000).mapToObj(i -> "w" + i).toList());
    rig.dieBefore(Rig::isCommit, batch);
    rig.store.beforePut = put -> rig.now += 100;

    int invocations = 1;
    while (rig.ingest(batch.get(0)).done() == 0) {
      assertThat(++invocations).isLessThan(5);
    }

    assertThat(invocations).isGreaterThan(1);
    assertThat(Rig.pages(cursor -> rig.queries.export("counts", cursor))).hasSize(1);
  }
}
