package dev.tine.internal.sim;

import dev.tine.internal.log.Tuning;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs schedules by their seeds: an even one of the shop, an odd one of the meter. It is public for
 * tests that load it anew.
 */
public final class Simulation {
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

  static void run(long seed, Trace trace) {
    Dice dice = new Dice(seed);
    Job job = seed % 2 == 0 ? new ShopJob(dice, trace) : new MeterJob(dice, trace);
    trace.say(job::toString);
    Schedule schedule = new Schedule(job, dice, trace, START);
    schedule.run();
    // With the sizes that ship, it would take hundreds of txids for a file to be due.
    if (!schedule.tuning.equals(Tuning.SHIPPED) && dice.percent(15)) {
      schedule.tidy();
    }
  }

  /**
   * The first wrong result among the seeds from {@code first} and under {@code end}, or "" if there
   * is none. A schedule in which the engine itself notices that something is amiss, and stops, does
   * not count.
   */
  public static String firstWrong(Integer first, Integer end) {
    for (int seed = first; seed < end; seed++) {

      try {
        run(seed, new Trace(null));
      } catch (Violation e) {
        if (e.getCause() == null) {
          return "Seed " + seed + ": " + e.getMessage();
        }
      }
    }
    return "";
  }

  /** What goes wrong in the scenario of a breach, or "" if nothing does. */
  public static String wrongIn(String breach) {
    try {
      Breach.valueOf(breach).scenario.orElseThrow().run();
      return "";
    } catch (Violation e) {
      return e.getMessage();
    }
  }

  /** Every step of a schedule. */
  public static List<String> steps(Integer seed) {
    List<String> lines = new ArrayList<>();
    run(seed, new Trace(lines::add));
    return lines;
  }
}
