package dev.tine.bench.internal;

import java.util.function.DoubleUnaryOperator;

/**
 * A million billing events a second, worked out from the largest stack that is measured. A larger
 * stack has more shards at the same rate each.
 */
record Million(Figures f) {
  private static final Costs.Case MEASURED = Costs.PEAK;
  private static final double TIMES = 1e6 / MEASURED.rate();

  Sheet sheet() {
    Sheet sheet =
        new Sheet(
            "Resource",
            "Limit",
            "Measured stack",
            Sheet.number(TIMES) + " such stacks",
            "One large stack",
            "Which meets the limit at events/s");
    double busy = f.get(MEASURED.figure("busy"));
    double writes = perSecond(Meter.Of.WRITE_UNITS);
    double reads = perSecond(Meter.Of.READ_UNITS);
    double puts = perSecond(Meter.Of.FILE_PUTS);
    double gets = perSecond(Meter.Of.FILE_GETS);
    ofStack(sheet, "Write units a second", 1_000, times -> writes * times);
    ofStack(sheet, "Read units a second", 3_000, times -> reads * pairs(times));
    ofStack(sheet, "Files written a second", 3_500, times -> puts * times);
    ofStack(sheet, "Files read a second", 5_500, times -> gets * pairs(times));
    ofStack(sheet, "A function's ms in a second", 1_000, this::functionMillis);
    ofAccount(sheet, "Functions at once", 1_000, busy / 1e3, shards(TIMES));
    ofAccount(sheet, "On-demand streams", 50, 1, 1);
    double dollars = MEASURED.total(f);
    sheet.add("Dollars a month", "", dollars, TIMES * dollars, "", "");
    return sheet;
  }

  /** A limit that each stack has to itself. */
  private static void ofStack(Sheet sheet, String label, int limit, DoubleUnaryOperator need) {
    double one = need.applyAsDouble(1);
    sheet.add(label, limit, one, "the same each", need.applyAsDouble(TIMES), reached(limit, need));
  }

  private static void ofAccount(Sheet sheet, String label, int limit, double one, double large) {
    sheet.add(label, limit, one, TIMES * one, large, "");
  }

  /** The rate of the fewest shards that need more than the limit. */
  private static Object reached(int limit, DoubleUnaryOperator need) {
    if (Double.isNaN(need.applyAsDouble(1))) {
      return Double.NaN;
    }
    for (int shards = MEASURED.shards(); shards <= shards(TIMES); shards++) {
      double times = (double) shards / MEASURED.shards();
      if (need.applyAsDouble(times) > limit) {
        return times * MEASURED.rate();
      }
    }
    return "over a million";
  }

  /** A function does what it did, and also fetches what the further shards have committed. */
  private double functionMillis(double times) {
    double further = pairs(times) / shards(times) - 1.0 / MEASURED.shards();
    double bytes = further * perSecond(Meter.Of.BYTES_READ);
    return f.get(MEASURED.figure("busy")) / MEASURED.shards()
        + 1e3 * bytes / MeteredFiles.BYTES_PER_SECOND;
  }

  /** How many times as often one shard reads what another has committed. */
  private static double pairs(double times) {
    return times * (shards(times) - 1) / (MEASURED.shards() - 1);
  }

  private static double shards(double times) {
    return times * MEASURED.shards();
  }

  private double perSecond(Meter.Of what) {
    return f.get(MEASURED.figure(what.name()));
  }
}
