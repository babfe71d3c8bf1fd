package dev.tine.internal.sim;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Runs schedules by their seeds. It is public for tests that load it anew. */
public final class Simulation {
  static final long START = Instant.parse("2026-03-15T12:00:00Z").toEpochMilli();

  /** The job of a seed. Of every eight, five are of the shop, two of the meter and one of ids. */
  enum Kind {
    SHOP,
    METER,
    IDS;

    static Kind of(long seed) {
      return seed % 4 == 2 ? METER : seed % 8 == 7 ? IDS : SHOP;
    }
  }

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
    Job job =
        switch (Kind.of(seed)) {
          case SHOP -> ShopJob.any(dice, trace);
          case METER -> new MeterJob(dice, trace);
          case IDS -> new IdsJob(dice);
        };
    trace.say(job::toString);
    new Schedule(job, dice, trace, START).run();
  }

  /**
   * The first wrong result in the schedules of one {@link Kind}, among the seeds from {@code first}
   * and under {@code end}, or "" if there is none. A schedule in which the engine itself notices
   * that something is amiss, and stops, does not count.
   */
  public static String firstWrong(String kind, Integer first, Integer end) {
    for (int seed = first; seed < end; seed++) {
      if (Kind.of(seed) != Kind.valueOf(kind)) {
        continue;
      }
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
  public static List<String> steps(Integer seed) {
    List<String> lines = new ArrayList<>();
    run(seed, new Trace(lines::add));
    return lines;
  }
}
