package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tine.internal.sim.Sale.Flaw;
import dev.tine.internal.store.Cell;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code -Dtine.schedules=N} runs N schedules, from seed {@code -Dtine.firstSeed} on. {@code
 * -Dtine.seed=N} prints every step of one instead.
 */
class SimulationTest {
  private static final int BLOCK = 1_000;
  private static final int ENOUGH_FOR_EVERY_FAULT = 10_000;

  @Test
  void everyPromiseHoldsInEverySchedule() {
    assumeTrue(System.getProperty("tine.seed") == null);
    long first = Long.getLong("tine.firstSeed", 0);
    long schedules = Long.getLong("tine.schedules", 2_000);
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
              if (done.addAndGet(size) % (25 * BLOCK) == 0) {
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
  @EnabledIfSystemProperty(named = "tine.seed", matches = ".+")
  void everyPromiseHoldsInOneScheduleShownStepByStep() {
    Simulation.run(Long.parseLong(System.getProperty("tine.seed")), new Trace(System.out::println));
  }

  /** Classes that are loaded anew have other identity hashes, as they would in another JVM. */
  @Test
  void aSeedReplaysItsScheduleStepForStep() throws Exception {
    Reloaded other = new Reloaded(List.of());
    for (int seed = 0; seed < 60; seed++) {
      assertThat(other.call("steps", seed)).isEqualTo(Simulation.steps(seed));
    }
    assertThat(Simulation.steps(1)).isNotEqualTo(Simulation.steps(2));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void aPackedStateThatGrowsToAHundredTimesItsDeclaredSizeStaysExact(int seed) {
    int declared = 24;
    int items = 100 * declared;
    Shop shop =
        new Shop(
            2,
            2,
            seed % 3 == 0,
            false,
            false,
            false,
            false,
            false,
            declared,
            items,
            0,
            Shop.Place.HOME);
    List<Sale> sales = new ArrayList<>();
    for (int number = 0; number < 8; number++) {
      // Each sale brings 300 new keys, and makes longer the values of 40 that came first.
      IntStream fresh = IntStream.range(300 * number, 300 * (number + 1));
      List<Integer> keys =
          IntStream.concat(IntStream.range(0, 40), fresh).distinct().boxed().toList();
      sales.add(new Sale(number, number, Flaw.NONE, keys));
    }
    Trace trace = new Trace(null);
    Schedule schedule =
        new Schedule(new ShopJob(shop, sales, trace), new Dice(seed), trace, Simulation.START);

    schedule.run();

    List<Cell> cells =
        schedule.network.store.items().stream()
            .filter(Cell.class::isInstance)
            .map(Cell.class::cast)
            .toList();
    assertThat(cells).as("keys that spilled").hasSizeGreaterThan(items / 2);
    assertThat(cells).allMatch(cell -> cell.valueBytes() < 9_000, "far under the item limit");
  }
}
