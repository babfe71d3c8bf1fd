package dev.tine.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.internal.store.StoreException;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A record that ends the function, by a loop or by its memory, and so cannot be caught. */
class PoisonTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Rig rig =
      new Rig(
          topology ->
              topology
                  .newStream(Rig.STREAM, Decoders.text())
                  .peek(this::step)
                  .persistentAggregate("lines", Aggregators.count()));

  @BeforeEach
  void warmUp() {
    rig.send("first");
  }

  @ParameterizedTest(name = "{0} at {1} of {2}")
  @CsvSource({
    "loop, 0, 1",
    "loop, 0, 10000",
    "loop, 7777, 10000",
    "loop, 99, 100",
    "killed, 40, 100"
  })
  void itBecomesADeadLetterWithinTenDeliveriesOfAShardThatIsStuckUntilThen(
      String poison, int place, int size) {
    List<String> lines = new ArrayList<>(Collections.nCopies(size, "fine"));
    lines.set(place, poison);
    List<Message> batch = rig.next(lines);

    for (int deliveries = 1; !deliver(batch); deliveries++) {
      assertThat(deliveries).isLessThan(10);
      // The first death leaves no trace, and the second looks like a batch that is still running.
      if (deliveries > 2) {
        assertStuck("arn:stream");
      }
    }

    assertOnlyLetter(poison, size);
  }

  @ParameterizedTest(name = "{0} in batches of {1}")
  @CsvSource({"loop, 1", "loop, 10", "killed, 10", "loop, 300"})
  void soItDoesFromAQueueThatDealsItsMessagesAnewEachTime(String poison, int size) {
    List<Message> queue = new ArrayList<>(List.of(Rig.queued("poison", poison)));
    Rig.words("m", 1, 3 * size).forEach(id -> queue.add(Rig.queued(id, "fine")));
    Random random = new Random(size);

    for (int deliveries = 1; !queue.isEmpty(); deliveries++) {
      assertThat(deliveries).isLessThanOrEqualTo(10);
      if (deliveries > 2) {
        assertStuck("arn:queue");
      }
      Collections.shuffle(queue, random);
      List<Message> visible = List.copyOf(queue);
      for (int from = 0; from < visible.size(); from += size) {
        List<Message> batch = visible.subList(from, Math.min(visible.size(), from + size));
        if (deliver(batch)) {
          queue.removeAll(batch);
        }
      }
      rig.now += 6 * TIMEOUT.toMillis();
    }

    assertOnlyLetter(poison, 3 * size);
  }

  @Test
  void oneThatThrowsAnOutOfMemoryErrorBecomesADeadLetterAtItsFirstDelivery() {
    List<String> lines = new ArrayList<>(Collections.nCopies(1_000, "fine"));
    lines.set(700, "heap");

    assertThat(deliver(rig.next(lines))).isTrue();
    assertOnlyLetter("heap", 1_000);
  }

  @Test
  void aBacklogIsNotStuckAndLeavesNoNote() {
    rig.now += Duration.ofHours(1).toMillis();
    IntStream.range(0, 5).forEach(batch -> rig.send("fine", "fine"));
    rig.now += Duration.ofHours(1).toMillis();

    assertThat(rig.status().get("held")).isEmpty();
    assertThat(rig.value("lines", State.GLOBAL)).isEqualTo("11");
  }

  @Test
  void anOutageOfTheBucketCondemnsNoRecord() {
    List<Message> batch = rig.next("fine", "fine");
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .each(line -> new Random(1).longs(3_000).mapToObj(Long::toString).toList())
                .groupBy(word -> word)
                .persistentAggregate("words", Aggregators.count()));
    rig.files.beforeRequest =
        () -> {
          throw new StoreException("down", null);
        };
    for (int delivery = 0; delivery < 12; delivery++) {
      rig.now += TIMEOUT.toMillis();
      assertThat(deliver(batch)).isFalse();
    }
    rig.files.beforeRequest = () -> {};

    assertThat(deliver(batch)).isTrue();
    assertThat(rig.deadLetters()).isEmpty();
  }

  @ParameterizedTest(name = "in new processes: {0}")
  @ValueSource(booleans = {false, true})
  void norDoesATableThatThrottlesFromEachNoteUntilTheTimeIsUp(boolean cold) {
    List<Message> batch = rig.next("fine");
    for (int delivery = 0; delivery < 12; delivery++) {
      if (cold) {
        rig.restart();
      }
      rig.now += TIMEOUT.toMillis();
      rig.store.after(
          Rig::isCommit,
          note ->
              rig.store.beforePut =
                  put -> {
                    rig.now += 5_000;
                    throw new StoreException("throttled", null);
                  });
      deliver(batch);
      rig.store.beforePut = put -> {};
    }
    rig.store.afterPut = put -> {};

    assertThat(deliver(batch)).isTrue();
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(rig.value("lines", State.GLOBAL)).isEqualTo("2");
  }

  private void step(String line) {
    if (line.equals("heap")) {
      throw new OutOfMemoryError("Java heap space");
    }
    if (line.equals("loop") || line.equals("killed")) {
      rig.now += line.equals("loop") ? TIMEOUT.toMillis() : 2_000;
      throw new ScriptedStore.Death();
    }
  }

  /** Returns whether the whole batch was acknowledged. */
  private boolean deliver(List<Message> batch) {
    try {
      return rig.ingestor.ingest(Rig.STREAM, batch, rig.now + TIMEOUT.toMillis()).done()
          == batch.size();
    } catch (ScriptedStore.Death death) {
      rig.now += 2_000;
      rig.restart();
      return false;
    }
  }

  private void assertStuck(String source) {
    assertThat(rig.status().get("held"))
        .map(held -> held.get("source").asText() + " " + held.get("stuck"))
        .containsExactly(source + " true");
  }

  private void assertOnlyLetter(String poison, int records) {
    assertThat(rig.deadLetters())
        .map(letter -> letter.get("preview").asText())
        .containsExactly(poison);
    assertThat(rig.deadLetters().get(0).get("cause").asText()).contains("memory");
    assertThat(rig.value("lines", State.GLOBAL)).isEqualTo("" + records);
    assertThat(rig.status().get("held")).isEmpty();
  }
}
