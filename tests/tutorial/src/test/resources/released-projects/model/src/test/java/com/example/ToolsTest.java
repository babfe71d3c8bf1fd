package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tine.Codec;
import dev.tine.Codecs;
import dev.tine.CombinerAggregator;
import dev.tine.testing.FaultSimulation;
import dev.tine.testing.FixedBatchSource;
import dev.tine.testing.Laws;
import dev.tine.testing.LocalDriver;
import dev.tine.testing.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ToolsTest {
  static final class Letters implements CombinerAggregator<String, Long, Long> {
    @Override
    public String name() {
      return "letters";
    }

    @Override
    public Codec<Long> codec() {
      return Codecs.longs();
    }

    @Override
    public Long init(String word) {
      return (long) word.length();
    }

    @Override
    public Long combine(Long left, Long right) {
      return left + right;
    }

    @Override
    public Long zero() {
      return 0L;
    }

    @Override
    public Long finish(Long total) {
      return total;
    }
  }

  @Test
  void theDriverCountsBatchesOnAClockOfTheTests() {
    ManualClock clock = new ManualClock(Instant.parse("2026-01-01T00:00:00Z"));
    LocalDriver driver = new LocalDriver(new Job().topology(), clock);
    FixedBatchSource pages = new FixedBatchSource(2, "/home", "/about", "/home", "/home");

    driver.feed("events", pages.nextBatch());
    clock.advance(Duration.ofHours(1));
    driver.feed("events", pages.nextBatch());

    assertEquals(Map.of("/home", 3L, "/about", 1L), driver.state("views"));
    assertEquals(List.of(), driver.deadLetters());
  }

  @Test
  void anAggregatorOfOurOwnKeepsTheLaws() {
    Laws.checkCombiner(new Letters(), List.of("a", "bb", "ccc"));
  }

  @Test
  void theJobCountsTheSameUnderFaults() {
    FaultSimulation.check(() -> new Job().topology(), "events", List.of("/home", "/about"));
  }
}
