package dev.tine.internal.log;

import static dev.tine.rig.Rig.queued;
import static dev.tine.rig.Rig.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Storage;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.StoreException;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTest {
  private final Rig rig = new Rig(Rig.wordCount(source -> source, Storage.opaque()), Rig.TINY);

  @BeforeEach
  void storeTheCatalog() {
    rig.send("first");
  }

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
  void requestsThatAreAllSentTwiceCommitOneTxid() {

    rig.store.beforePut = put -> rig.store.memory.put(List.of(put));

    Outcome outcome = rig.send("dog dog");

    assertThat(outcome.applied()).isEqualTo(1);
    assertThat(outcome.commits()).singleElement().extracting(Outcome.Commit::txid).isEqualTo(3L);
    assertThat(rig.count("dog")).isEqualTo(2);
  }

  @Test
  void losingATxidToARivalWithSomeOfTheSameMessagesAcknowledgesNothingUncommitted() {

    rig.store.before(
        Rig::isCommit,
        publish ->
            rig.newIngestor().ingest(Rig.STREAM, List.of(queued("a", "dog")), rig.deadline()));

    Outcome outcome = rig.ingest(queued("a", "dog"), queued("b", "cat"));

    assertThat(List.of(outcome.applied(), outcome.duplicates())).containsExactly(1L, 1L);
    assertThat(List.of(rig.count("dog"), rig.count("cat"))).containsExactly(1L, 1L);
  }

  @Test
  void aWarmProcessSeesWhatAnotherHasCommitted() {
    rig.send("dog");
    rig.newIngestor().ingest(Rig.STREAM, rig.next("dog"), rig.deadline());
    rig.send("dog");

    assertThat(rig.count("dog")).isEqualTo(3);
  }

  @ParameterizedTest(name = "{0} txids later")
  @ValueSource(ints = {0, 15, 16, 17, 40})
  void aCommitThatArrivesAfterTheReplayIsRefusedAlsoOnceTheRingHasGoneRound(int txids) {
    List<Message> batch = rig.next("cat", "dog dog dog");
    Store.Put late = rig.dieBefore(Rig::isCommit, batch);
    rig.ingest(batch.get(0));
    others(txids);

    assertThat(rig.store.put(List.of(late))).containsExactly(late);
    assertThat(rig.count("dog")).isZero();
  }

  @Test
  void aCommitThatLandsJustBeforeItsReplayCountsOnce() {
    List<Message> batch = rig.next("dog");
    Store.Put late = rig.dieBefore(Rig::isCommit, batch);
    rig.store.before(Rig::isCommit, replay -> rig.store.memory.put(List.of(late)));

    assertThat(rig.ingest(batch).duplicates()).isEqualTo(1);
    assertThat(rig.count("dog")).isEqualTo(1);
  }

  @Test
  void aCellThatArrivesAfterALaterCheckpointIsRefused() {
    Store.Put late = rig.dieBefore(Rig.cellOf("dog"), rig.next("dog"));
    rig.send("dog");

    assertThat(rig.store.put(List.of(late))).containsExactly(late);
    assertThat(rig.count("dog")).isEqualTo(2);
  }

  @ParameterizedTest(name = "{0} txids meanwhile")
  @ValueSource(ints = {0, 3, 40})
  void aCommitWhoseReplyIsLostCountsOnce(int txids) {
    rig.store.after(
        Rig::isCommit,
        commit -> {
          others(txids);
          throw new StoreException("timed out", null);
        });

    Outcome outcome = rig.send("dog");

    assertThat(outcome.applied() + outcome.duplicates()).isEqualTo(1);
    assertThat(List.of(rig.count("dog"), rig.count("other"))).containsExactly(1L, (long) txids);
  }

  @Test
  void aLargeBatchThatStallsWhileItsSegmentIsCleanedUpStoresItAgain() {
    rig.store.before(Rig::isCommit, commit -> others(60));

    rig.ingest(rig.next(Rig.words("w", 0, 500)));
    rig.restart();

    assertThat(rig.exported("counts")).hasSize(502);
  }

  @Test
  void aRedeliveryWaitsForNothingWhateverTheClockOfTheWriterThatDied() {
    rig.now += Duration.ofDays(1).toMillis();
    rig.dieBefore(Rig::isCommit, List.of(queued("m", "dog")));
    rig.now = Rig.START.toEpochMilli();

    assertThat(rig.ingest(queued("m", "dog")).applied()).isEqualTo(1);
    assertThat(rig.now).isEqualTo(Rig.START.toEpochMilli());
  }

  @Test
  void aCheckpointOfCellsThatRunsOutOfTimeIsTakenUpByLaterBatches() {
    rig.store.beforePut = put -> rig.now += Rig.isCommit(put.item()) ? 0 : 20;
    rig.ingest(rig.next(Rig.words("w", 0, 2_000)));
    assertThat(cells()).isLessThan(2_000);
    assertThat(rig.exported("counts")).hasSize(2_001);

    others(16);

    assertThat(cells()).isEqualTo(2_002);
    assertThat(rig.exported("counts")).containsEntry("w7", 1L);
  }

  private long cells() {
    return rig.store.memory.items().stream().filter(item -> item.attributes().has("val")).count();
  }

  /** Has another process commit so many txids, a minute apart by its clock. */
  private void others(int txids) {
    long now = rig.now;
    Ingestor other = rig.newIngestor();
    for (int i = 1; i <= txids; i++) {
      rig.now += 60_000;
      other.ingest(
          Rig.STREAM,
          List.of(new Message(record("other", i, "").identity(), rig.now, Bytes.of("other"))),
          rig.deadline());
    }
    rig.now = now;
  }
}
