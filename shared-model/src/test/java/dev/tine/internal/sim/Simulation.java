package dev.tine.internal.sim;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Runs the shop's schedules by their seeds. It is public for tests that load it anew. */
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
    ShopJob job = ShopJob.any(dice, trace);
    trace.say(job::toString);
    new Schedule(job, dice, trace, START).run();
  }

  /**
   * The first wrong result in so many schedules, or "" if there is none. A schedule in which the
   * engine itself notices that something is amiss, and stops, does not count.
   */
  public static String firstWrongResult(int schedules) {
    for (int seed = 0; seed < schedules; seed++) {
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

  /** Every step of a schedule. */
  public static List<String> steps(int seed) {
    List<String> lines = new ArrayList<>();
    run(seed, new Trace(lines::add));
    return lines;
  }
}
