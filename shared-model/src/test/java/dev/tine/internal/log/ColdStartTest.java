package dev.tine.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Storage;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Bytes;
import dev.tine.rig.Race;
import dev.tine.rig.Rig;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests in sequence that a new process needs, on a large state with runs and a tail. */
class ColdStartTest {
  private static final Rig RIG = filled();

  private final Race race = new Race(RIG, 1);

  @ParameterizedTest
  @ValueSource(strings = {"shard", "queue", "request"})
  void aSmallBatchCommitsWithinFourRoundTrips(String route) {
    Identity identity =
        switch (route) {
          case "shard" -> Rig.record("other", 1, "").identity();
          case "queue" -> Rig.inQueue("arn:queue", "new");
          default -> new Identity.InRequest(new Identity.Request(Rig.STREAM, "new", false, ""), 0);
        };

    assertThat(
            roundTrips(
                () ->
                    race.send(
                        race.process(), List.of(new Message(identity, RIG.now, Bytes.of("dog"))))))
        .isLessThanOrEqualTo(4);
  }

  @Test
  void aQueryOfOneKeyTakesAtMostFiveAndReadsASmallPartOfTheState() {
    RIG.files.bytesRead = 0;

    assertThat(
            roundTrips(
                () -> assertThat(race.reader().drpc("words", word(54_321))).isEqualTo("[[1]]")))
        .isLessThanOrEqualTo(5);
    assertThat(RIG.files.bytesRead).isPositive().isLessThan(RIG.files.bytesPut / 20);
  }

  private long roundTrips(Runnable work) {
    race.bucketMillis = Race.ROUND_TRIP_MILLIS;
    AtomicLong took = new AtomicLong();
    race.start(
        () -> {
          race.sleep(1_000);
          long start = RIG.now;
          work.run();
          took.set(RIG.now - start);
        });
    race.run();
    return took.get() / Race.ROUND_TRIP_MILLIS;
  }

  private static Rig filled() {
    Rig rig = new Rig(Rig.wordCount(source -> source, Storage.runs()));
    for (int run = 0; run < 3; run++) {
      rig.ingest(
          rig.next(
              IntStream.range(30_000 * run, 30_000 * (run + 1))
                  .mapToObj(ColdStartTest::word)
                  .toList()));
      rig.ingest(Rig.words("m" + run, 0, 10).stream().map(id -> Rig.queued(id, "cat")).toList());
      rig.checkpoint();
    }
    IntStream.range(0, 20).forEach(txid -> rig.send("cat"));
    return rig;
  }

  private static String word(int number) {
    return Long.toHexString(number * 0x9E3779B97F4A7C15L);
  }
}
