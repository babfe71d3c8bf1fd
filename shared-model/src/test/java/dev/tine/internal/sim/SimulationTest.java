package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.EnumSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * {@code -Dtine.schedules=N} runs N schedules, from seed {@code -Dtine.firstSeed} on. {@code
 * -Dtine.seed=N} prints every step of one instead.
 */
class SimulationTest {
  private static final int BLOCK = 50;
  private static final int ENOUGH_FOR_EVERY_FAULT = 2_000;

  @Test
  void everyPromiseHoldsInEverySchedule() {
    assumeTrue(System.getProperty("tine.seed") == null);
    long first = Long.getLong("tine.firstSeed", 0);
    long schedules = Long.getLong("tine.schedules", 400);
    Trace all = new Trace(null);
    AtomicLong done = new AtomicLong();
    LongStream.range(0, (schedules + BLOCK - 1) / BLOCK)
        .parallel()
        .forEach(
            block -> {
              long size = Math.min(BLOCK, schedules - block * BLOCK);
              long from = first + block * BLOCK;
              Trace trace = Simulation.run(from, from + size);
              synchronized (all) {
                all.add(trace);
              }
              if (done.addAndGet(size) % (20 * BLOCK) == 0) {
                System.out.printf("%,d schedules have passed.%n", done.get());
              }
            });

    System.out.printf("No violation in %,d schedules from seed %d.%n", schedules, first);
    for (Event event : Event.values()) {
      System.out.printf("%,14d %s%n", all.count(event), event);
    }
    assertThat(all.count(Event.DIVERGENCE)).as("runs that were not repeatable").isZero();
    if (schedules >= ENOUGH_FOR_EVERY_FAULT) {
      assertThat(EnumSet.complementOf(EnumSet.of(Event.DIVERGENCE)))
          .allSatisfy(event -> assertThat(all.count(event)).as("%s", event).isPositive());
    }
  }

  @Test
  void anExportOfCellsThatBeganBeforeAnEraseMaySeeABatchOfItsTxid() {
    Trace trace = Simulation.run(138_685, 138_686);

    assertThat(trace.count(Event.CHECKED_QUERY)).isPositive();
  }

  @Test
  @EnabledIfSystemProperty(named = "tine.seed", matches = ".+")
  void everyPromiseHoldsInOneScheduleShownStepByStep() {
    Simulation.run(Long.parseLong(System.getProperty("tine.seed")), new Trace(System.out::println));
  }
}
