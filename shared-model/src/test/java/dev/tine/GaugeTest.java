package dev.tine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.catalog.Operation;
import dev.tine.internal.operate.Operations;
import dev.tine.rig.Rig;
import dev.tine.testing.FaultSimulation;
import dev.tine.testing.LocalDriver;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GaugeTest {
  private static final Instant ZERO = Instant.parse("2026-03-01T00:00:00Z");

  record Volume(String customer, String name) {}

  record Span(String volume, int from, int to) {}

  private final LocalDriver driver = new LocalDriver(topology());

  @Test
  void eachReadingHoldsUntilTheNextInWhateverOrderTheyCome() {
    driver.feed("in", "a 6 1", "a 2 5");
    driver.feed("in", "a 3 0.5", "ab 4 100");

    assertThat(driver.drpc("over", "a 0 10")).isEqualTo("[[\"10.5\",\"5\"]]");
    assertThat(driver.drpc("over", "a 4 7")).isEqualTo("[[\"2\",\"1\"]]");
  }

  @Test
  void aReadingAtTheStartReplacesTheOneBeforeAndOneAtTheEndIsOutside() {
    driver.feed("in", "a 0 9", "a 2 1", "a 4 7");

    assertThat(driver.drpc("over", "a 2 4")).isEqualTo("[[\"2\",\"1\"]]");
  }

  @Test
  void aLevelIsCarriedAcrossAnyTimeWithoutReadings() {
    driver.feed("in", "a -900000 1.5");

    assertThat(driver.drpc("over", "a 0 743")).isEqualTo("[[\"1114.5\",\"1.5\"]]");
  }

  @Test
  void whereNoReadingHoldsThereIsNoPeak() {
    driver.feed("in", "a 5 -2");

    assertThat(driver.drpc("over", "a 0 5")).isEqualTo("[[\"0\",null]]");
    assertThat(driver.drpc("over", "a 6 6")).isEqualTo("[[\"0\",null]]");
    assertThat(driver.drpc("over", "b 0 9")).isEqualTo("[[\"0\",null]]");
    assertThat(driver.drpc("over", "a 0 6")).isEqualTo("[[\"-2\",\"-2\"]]");
  }

  @Test
  void ofReadingsWithOneTimeTheLaterArrivalHolds() {
    driver.feed("in", "a 1 3", "b 1 2", "c 1 3", "c 1 2");
    driver.feed("in", "a 1 2", "b 1 3");

    assertThat(List.of("a 1 2", "b 1 2", "c 1 2"))
        .map(span -> driver.drpc("over", span))
        .containsExactly("[[\"2\",\"2\"]]", "[[\"3\",\"3\"]]", "[[\"2\",\"2\"]]");
  }

  @Test
  void onlyTheResultIsRounded() {
    driver.feed("in", IntStream.range(0, 10).mapToObj(h -> "a " + h + " 0.00000025").toList());

    assertThat(driver.drpc("over", "a 0 10")).isEqualTo("[[\"0.000002\",\"0.00000025\"]]");
  }

  @Test
  void aSpanThatEndsBeforeItStartsIsTheCallersFault() {
    assertThatThrownBy(() -> driver.drpc("over", "a 2 1"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("before");
  }

  @Test
  void aSpanCostsAFewBlocksHoweverLongTheHistory() {
    Rig rig = new Rig(GaugeTest::declare, Rig.TINY);
    rig.send(IntStream.range(-3_000, 3_000).mapToObj(h -> "a " + h + " 2").toArray(String[]::new));
    rig.checkpoint();
    int files = rig.bucket.names().size();

    for (String span : List.of("a 0 24", "a 5000 5024")) {
      rig.restart();
      rig.files.gets = 0;
      rig.store.reads.clear();
      assertThat(rig.queries.drpc("over", span)).isEqualTo("[[\"48\",\"2\"]]");
      assertThat(rig.files.gets + rig.store.reads.size()).isLessThan(12).isLessThan(files / 5);
    }
  }

  @Test
  void aLateReadingHoldsFromItsOwnTime() {
    Rig rig = new Rig(GaugeTest::declare);
    rig.send("a 0 1", "b 5 1", "c 0 1", "c 10 3");
    close(rig, 10);

    rig.send("a 4 2", "a 3 9", "b 4 9", "c 9 9", "d 1 5");

    assertThat(List.of("a 0 10", "a 0 12", "a 11 12", "b 10 12", "b 11 12", "c 10 12", "d 0 12"))
        .map(span -> rig.queries.drpc("over", span).replaceAll("[\\[\\]\"]", ""))
        .containsExactly("24,9", "28,9", "2,2", "2,1", "1,1", "6,3", "55,5");
  }

  @Test
  void lateReadingsKeepTheirOrderAcrossCloses() {
    Rig rig = new Rig(GaugeTest::declare);
    close(rig, 10);
    rig.send("a 5 2", "b 5 2");
    close(rig, 20);

    rig.send("a 4 9", "b 6 9");

    assertThat(rig.queries.drpc("over", "a 19 21")).isEqualTo("[[\"4\",\"2\"]]");
    assertThat(rig.queries.drpc("over", "b 19 21")).isEqualTo("[[\"18\",\"9\"]]");
  }

  @Test
  void anEraseRemovesASubjectsReadings() {
    Rig rig = new Rig(GaugeTest::declare);
    rig.send("a 0 1");

    new Operations(rig.ingestor).erase("acme", OptionalLong.empty(), rig.deadline());

    assertThat(rig.queries.drpc("over", "a 0 1")).isEqualTo("[[\"0\",null]]");
  }

  private static void close(Rig rig, int hour) {
    new Operations(rig.ingestor)
        .close(hour(hour), Operation.Options.NONE, OptionalLong.empty(), rig.deadline());
  }

  @Test
  void faultsChangeNoReading() {
    List<String> readings = List.of("a 1 3", "a 1 2", "a 2 1", "b 1 1", "a 1 4", "a 0 7", "bad");

    FaultSimulation.check(GaugeTest::topology, "in", readings, 50, ZERO);
  }

  private static Topology topology() {
    Topology topology = new Topology("gauge");
    declare(topology);
    return topology;
  }

  /** A record is a volume, an hour and a level. */
  private static void declare(Topology topology) {
    Gauge<Volume> storage =
        topology
            .newStream("in", Decoders.text())
            .map(line -> List.of(line.split(" ", -1)))
            .groupBy(words -> new Volume("acme", words.get(0)), Volume.class)
            .persistentGauge(
                "storage",
                words -> hour(Integer.parseInt(words.get(1))),
                words -> new BigDecimal(words.get(2)))
            .bySubject()
            .acceptLate();
    topology
        .newDrpcStream("over", Span.class)
        .stateQuery(
            storage,
            (gauge, span) ->
                List.of(
                    gauge.over(new Volume("acme", span.volume), hour(span.from), hour(span.to))))
        .map(level -> Arrays.asList(level.sum(Duration.ofHours(1), 6), level.peak()));
  }

  private static Instant hour(int number) {
    return ZERO.plus(Duration.ofHours(number));
  }
}
