package dev.tine.testing;

import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.Windowed;
import dev.tine.Windows;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalDriverTest {
  private final Topology topology = new Topology("test");

  private static List<String> split(String text) {
    if (text.contains("!")) {
      throw new IllegalArgumentException("No shouting.");
    }
    return List.of(text.split(" "));
  }

  private State<String, Long> wordCount(Storage storage) {
    State<String, Long> counts =
        topology
            .newStream("sentences", Decoders.text())
            .each(LocalDriverTest::split)
            .groupBy(word -> word)
            .persistentAggregate("counts", count(), storage);
    topology
        .newDrpcStream("words")
        .each(LocalDriverTest::split)
        .stateQuery(counts)
        .filterNull()
        .aggregate(sum());
    return counts;
  }

  @Test
  void answersDrpcAndTypedReadsFromWhatWasFed() {
    State<String, Long> counts = wordCount(Storage.opaque());
    LocalDriver driver = new LocalDriver(topology);
    driver.feed("sentences", "a b", "a");
    driver.feed("sentences", "a b");
    driver.feed("sentences");

    assertThat(driver.drpc("words", "a b c")).isEqualTo("[[5]]");
    assertThat(driver.state(counts)).isEqualTo(Map.of("a", 3L, "b", 2L));
    assertThat(driver.state("counts")).isEqualTo(driver.state(counts));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsAStateOfManyPages(boolean cells) {
    State<String, Long> counts = wordCount(cells ? Storage.opaque() : Storage.runs());
    LocalDriver driver = new LocalDriver(topology);
    driver.feed("sentences", IntStream.range(0, 2_100).mapToObj(i -> "w" + i).toList());

    assertThat(driver.state(counts)).hasSize(2_100).containsEntry("w2099", 1L);
  }

  @Test
  void keepsAFailingRecordWholeAsADeadLetter() {
    State<String, Long> counts = wordCount(Storage.opaque());
    LocalDriver driver = new LocalDriver(topology);
    String bad = "é".repeat(1_000) + "!";
    driver.feed("sentences", "a", bad);

    assertThat(driver.state(counts)).isEqualTo(Map.of("a", 1L));
    assertThat(driver.deadLetters())
        .containsExactly(new LocalDriver.DeadLetter("sentences", bad, "No shouting."));
  }

  @Test
  void namesTheCauseOfARefusal() {
    wordCount(Storage.opaque());
    LocalDriver driver = new LocalDriver(topology);

    assertThatThrownBy(() -> driver.feed("lines", "a"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("no stream named 'lines'");
    assertThatThrownBy(() -> driver.drpc("words", "a!"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("No shouting.");
    assertThatThrownBy(() -> driver.feed("sentences", Collections.nCopies(10, "!")))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("10 of 10 records fail");
  }

  @Test
  void aSourceCyclesWithoutABatchThatSpansTwoRounds() {
    FixedBatchSource source = new FixedBatchSource(2, "a", "b", "c");

    assertThat(List.of(source.nextBatch(), source.nextBatch(), source.nextBatch()))
        .containsExactly(List.of("a", "b"), List.of("c"), List.of("a", "b"));
  }

  @Test
  void theManualClockDecidesWhatIsLate() {
    State<Windowed<String>, Long> hourly =
        topology
            .newStream("times", Decoders.text())
            .groupBy(time -> "all")
            .window(
                Windows.tumbling(Duration.ofHours(1)).allowedLateness(Duration.ofMinutes(5)),
                Instant::parse)
            .persistentAggregate("hourly", count());
    ManualClock clock = new ManualClock(Instant.parse("2026-03-01T11:04:00Z"));
    LocalDriver driver = new LocalDriver(topology, clock);
    driver.feed("times", "2026-03-01T10:30:00Z");
    clock.advance(Duration.ofMinutes(2));
    driver.feed("times", "2026-03-01T10:31:00Z");

    assertThat(driver.state(hourly).values()).containsExactly(1L);
    assertThat(driver.deadLetters())
        .extracting(LocalDriver.DeadLetter::record)
        .containsExactly("2026-03-01T10:31:00Z");
  }
}
