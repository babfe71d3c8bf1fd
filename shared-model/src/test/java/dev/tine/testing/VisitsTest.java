package dev.tine.testing;

import static dev.tine.Aggregators.combiner;
import static dev.tine.Aggregators.count;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tine.Codecs;
import dev.tine.CombinerAggregator;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import dev.tine.Windows;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The job and the tests that docs/testing.md shows. */
class VisitsTest {
  private static final Instant NOON = Instant.parse("2026-03-15T12:00:00Z");

  public record Visit(String page, Instant time) {}

  static final class Visits implements TopologyProvider {
    @Override
    public Topology topology() {
      Topology topology = new Topology("site");
      Stream<Visit> visits = topology.newStream("visits", Decoders.json(Visit.class));
      State<String, Long> total = visits.groupBy(Visit::page).persistentAggregate("total", count());
      visits
          .groupBy(Visit::page)
          .window(Windows.days(ZoneOffset.UTC).allowedLateness(Duration.ofHours(1)), Visit::time)
          .persistentAggregate("daily", count());
      topology.newDrpcStream("total").stateQuery(total);
      return topology;
    }
  }

  private static String visit(String page) {
    return "{\"page\": \"" + page + "\", \"time\": \"2026-03-15T12:00:00Z\"}";
  }

  @Test
  void countsVisitsAndKeepsWhatItCannotRead() {
    ManualClock clock = new ManualClock(NOON);
    LocalDriver driver = new LocalDriver(new Visits().topology(), clock);

    driver.feed("visits", visit("/"), visit("/docs"), visit("/"), "not JSON");

    assertEquals("[[2]]", driver.drpc("total", "/"));
    assertEquals(Map.of("/", 2L, "/docs", 1L), driver.state("total"));
    assertEquals("not JSON", driver.deadLetters().get(0).record());
  }

  @Test
  void takesBatchesFromACyclingSource() {
    LocalDriver driver = new LocalDriver(new Visits().topology(), new ManualClock(NOON));

    FixedBatchSource source = new FixedBatchSource(2, visit("/"), visit("/docs"), visit("/"));
    for (int batch = 0; batch < 10; batch++) {
      driver.feed("visits", source.nextBatch());
    }
    assertEquals("[[10]]", driver.drpc("total", "/"));
  }

  @Test
  void refusesAVisitOnceItsDayHasClosed() {
    ManualClock clock = new ManualClock(NOON);
    LocalDriver driver = new LocalDriver(new Visits().topology(), clock);

    clock.advance(Duration.ofHours(13));
    driver.feed("visits", visit("/"));
    assertTrue(driver.deadLetters().get(0).cause().startsWith("The record is late"));
  }

  @Test
  void countsTheSameUnderFaults() {
    List<String> records = List.of(visit("/"), visit("/docs"), "not JSON", visit("/"), visit("/"));
    FaultSimulation.check(new Visits()::topology, "visits", records, 200, NOON);
  }

  @Test
  void aCombinerOfOnesOwnKeepsTheLaws() {
    CombinerAggregator<Long, Long, Long> flags =
        combiner("flags", Codecs.longs(), bits -> bits, (a, b) -> a | b, () -> 0L);
    Laws.checkCombiner(flags, List.of(0L, 1L, 6L, Long.MIN_VALUE));
  }
}
