package dev.tine.internal.sim;

import dev.tine.internal.Rule;
import dev.tine.internal.log.Tuning;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs schedules by their seeds: an even one of the shop, an odd one of the meter. */
final class Simulation {
  static final long START = Instant.parse("2026-03-15T12:00:00Z").toEpochMilli();

  private Simulation() {}

  /** Runs the seeds from {@code first} and under {@code end}, and throws at the first to fail. */
  static Trace run(long first, long end) {
    Trace trace = new Trace(null);
    for (long seed = first; seed < end; seed++) {
      try {
        run(seed, trace);
      } catch (Violation e) {
        throw new AssertionError(
            "Seed %s: %s See each step with -Dtine.seed=%s.".formatted(seed, e.getMessage(), seed),
            e);
      }
    }
    return trace;
  }

  /** Of twenty schedules of a job, one has the full length, two half of it, and the rest less. */
  private static int sizeOf(long seed) {
    long place = seed / 2 % 20;
    return place == 0 ? 100 : place <= 2 ? 50 : 30;
  }

  static void run(long seed, Trace trace) {
    run(seed, sizeOf(seed), trace, Set.of());
  }

  /** Takes the schedule's length in hundredths of a full one. */
  static void run(long seed, int size, Trace trace, Set<Rule> broken) {
    Dice dice = new Dice(seed);
    Job job = seed % 2 == 0 ? new ShopJob(dice, trace, size) : new MeterJob(dice, trace, size);
    trace.say(job::toString);
    Schedule schedule = new Schedule(job, dice, trace, START);
    schedule.broken = broken;
    schedule.run();
    // With the sizes that ship, it would take hundreds of txids for a file to be due.
    if (!schedule.tuning.equals(Tuning.SHIPPED) && dice.percent(15)) {
      schedule.tidy();
    }
  }

  /** Every step of a schedule. */
  static List<String> steps(int seed) {
    List<String> lines = new ArrayList<>();
    run(seed, new Trace(lines::add));
    return lines;
  }
}
