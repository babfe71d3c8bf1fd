package dev.tine.internal.ingest;

import static dev.tine.rig.Rig.assertStops;
import static dev.tine.rig.Rig.queued;
import static dev.tine.rig.Rig.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.ReducerAggregator;
import dev.tine.State;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffsetsTest {
  private final Rig rig = Rig.wordCount();

  @Test
  void sequenceNumbersCompareAsNumbersOfAnyLength() {
    for (String sequence : List.of("9", "10", "4" + "0".repeat(55), "1" + "0".repeat(128), "99")) {
      rig.ingest(record("s", sequence, "dog"));
    }
    assertThat(rig.count("dog")).isEqualTo(4);
  }

  @Test
  void aRetryGoesOnFromWithinAnAggregate() {

    List<Message> aggregate =
        IntStream.range(0, 3)
            .mapToObj(i -> new Message(inShard("7", i), 1, Bytes.of("dog")))
            .toList();
    rig.ingest(aggregate.subList(0, 2));

    Outcome outcome = rig.ingest(aggregate);

    assertThat(List.of(outcome.applied(), outcome.duplicates())).containsExactly(1L, 2L);
  }

  @Test
  void recordsOutOfOrderAreRefusedRatherThanDropped() {
    assertStops(
        () -> rig.ingest(record("s", 10, "cat"), record("s", 9, "dog")), Kind.BAD_REQUEST, "order");
    assertThat(rig.store.written).isEmpty();
  }

  @Test
  void aRecordOfARecreatedStreamIsNeitherCountedNorDropped() {
    Message old = record("s", 500, "dog");
    rig.ingest(old);
    Message renumbered = new Message(inShard("3", 0), old.arrived() + 1, Bytes.of("cat"));

    assertStops(() -> rig.ingest(renumbered), Kind.CONFLICT, "made again", "a new name");
    assertThat(rig.count("cat")).isZero();

    Identity renamed = new Identity.InLog("arn:new", "s", "3", 0);
    assertThat(rig.ingest(new Message(renamed, renumbered.arrived(), renumbered.data())).applied())
        .isEqualTo(1);
  }

  @Test
  void anOffsetKeepsTheGreatestArrivalTimeThatItCovers() {

    Message first = new Message(inShard("1", 0), 2_000, Bytes.of("dog"));
    rig.ingest(first);
    rig.ingest(new Message(inShard("2", 0), 1_000, Bytes.of("dog")));

    assertThat(rig.ingest(first).duplicates()).isEqualTo(1);
  }

  @Test
  void identitiesAreScopedByTheirSource() {

    rig.ingest(queued("m", "dog"), queued("m", "dog"));
    rig.ingest(record("s", 1, "dog"));
    rig.ingest(new Message(Rig.inQueue("arn:other", "m"), 1, Bytes.of("dog")));
    rig.ingest(new Message(new Identity.InLog("arn:other", "s", "1", 0), 1, Bytes.of("dog")));

    assertThat(rig.count("dog")).isEqualTo(4);
  }

  @Test
  void anIdempotencyKeyAppliesOneBodyOnce() {
    rig.ingest(Rig.request("key", List.of("dog", "dog")));

    assertThat(rig.ingest(Rig.request("key", List.of("dog", "dog"))).duplicates()).isEqualTo(2);
    assertStops(() -> rig.ingest(Rig.request("key", List.of("cat"))), Kind.UNPROCESSABLE, "body");
    assertThat(rig.count("dog cat")).isEqualTo(2);
  }

  @Test
  void aBatchTooLargeForItsTimeCommitsInOrderAndARetryGoesOnFromThere() {
    List<String> lines = IntStream.range(0, 6_000).mapToObj(i -> "all w" + i).toList();
    rig.timeout = Duration.ofSeconds(10);
    rig.deploy(
        topology -> {
          State<String, Long> counts =
              topology
                  .newStream(Rig.STREAM, Decoders.text())
                  .peek(line -> rig.now += 2)
                  .each(Rig::split)
                  .groupBy(word -> word)
                  .persistentAggregate("counts", Aggregators.count());
          topology
              .newDrpcStream("words")
              .each(Rig::split)
              .stateQuery(counts)
              .filterNull()
              .aggregate(Aggregators.sum());
        });

    long deadline = rig.deadline();
    Outcome first = rig.ingest(Rig.request("key", lines));
    assertThat(rig.now).isLessThan(deadline);
    assertThat(first.stopped()).contains("time ran out");
    assertThat(first.commits()).hasSizeGreaterThan(1);
    assertThat(rig.count("all")).isEqualTo(first.done()).isLessThan(6_000);
    assertThat(rig.count("w" + (first.done() - 1) + " w" + first.done())).isEqualTo(1);

    rig.timeout = Duration.ofMinutes(2);
    Outcome second = rig.ingest(Rig.request("key", lines));
    assertThat(second.duplicates()).isEqualTo(first.done());
    assertThat(rig.count("all")).isEqualTo(6_000);
  }

  @ParameterizedTest
  @CsvSource({"step, 100", "step, 2500", "reducer, 100", "reducer, 2500"})
  void aBatchWhoseCodeIsTooSlowStillMakesProgressInTime(String slow, long millisPerRecord) {
    ReducerAggregator<String, Long> counter =
        Aggregators.reducer(
            "count",
            Codecs.longs(),
            () -> 0L,
            (count, line) -> {
              rig.now += slow.equals("reducer") ? millisPerRecord : 0;
              return count + 1;
            });
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .peek(line -> rig.now += slow.equals("step") ? millisPerRecord : 0)
                .persistentAggregate("lines", counter));

    long deadline = rig.deadline();
    Outcome outcome = rig.ingest(rig.next(Collections.nCopies(10_000, "x")));

    assertThat(outcome.done()).isPositive();
    assertThat(rig.now).isLessThan(deadline);
    assertThat(rig.value("lines", State.GLOBAL)).isEqualTo(Integer.toString(outcome.done()));
  }

  @Test
  void messageIdsAndIdempotencyKeysOutliveRedeliveryAndOffsetsNeverExpire() {
    List<Message> shard = rig.next("dog");
    List<Message> request = Rig.request("key", List.of("dog"));
    List.of(shard, request, List.of(queued("m", "dog"))).forEach(rig::ingest);

    age(Duration.ofDays(14));
    List.of(request, List.of(queued("m", "dog"))).forEach(rig::ingest);
    age(Duration.ofDays(4_000));
    rig.ingest(shard);

    assertThat(rig.count("dog")).isEqualTo(3);
  }

  /** Lets time pass, in which compaction and the table drop all that they may. */
  private void age(Duration time) {
    rig.checkpoint();
    rig.now += time.toMillis();
    for (int i = 0; i < 8; i++) {
      rig.ingest(queued(time + " " + i, "cat"));
      rig.checkpoint();
    }
    rig.store.delete(
        rig.store.memory.items().stream()
            .filter(item -> item.expires() != Item.NEVER && item.expires() <= rig.now / 1000)
            .map(Item::key)
            .toList());
  }

  private static Identity inShard(String sequence, int index) {
    return new Identity.InLog("arn:stream", "s", sequence, index);
  }
}
