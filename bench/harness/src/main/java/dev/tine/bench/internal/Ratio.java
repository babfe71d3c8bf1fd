package dev.tine.bench.internal;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Tine against a baseline. Higher is better, whichever way the unit runs. */
record Ratio(String name, String unit, double tine, double baseline, double target) {
  private static final String RATE = "records/s";

  static List<Ratio> all(Figures f) {
    double transactions = f.get("ingest.transactions.10000.units");
    double perRecord = f.get("ingest.perRecord.10000.rate");
    String plain = "ingest.plain.10000";
    String packed = "ingest.packed.10000";
    return List.of(
        new Ratio(
            "write_units_vs_transactions", "units", f.get(plain + ".units"), transactions, 10),
        new Ratio(
            "write_units_vs_transactions_packed",
            "units",
            f.get(packed + ".units"),
            transactions,
            100),
        new Ratio(
            "write_units_vs_transactions_files",
            "units",
            f.get("batch.files.10000.writes") + f.get("batch.files.10000.files"),
            transactions,
            5_000),
        new Ratio(
            "write_units_event_ids",
            "units",
            f.get("batch.lists.10000.writes"),
            f.get("batch.ids.10000.writes"),
            10),
        new Ratio(
            "write_units_single_events",
            "units",
            SingleEvents.BUFFERED.writeUnits(f),
            SingleEvents.DIRECT.writeUnits(f),
            10),
        new Ratio(
            "dollars_vs_flink", "$/month", SteadyStream.perMonth(f), Prices.FLINK_PER_MONTH, 1.5),
        new Ratio("throughput_vs_per_record", RATE, f.get(plain + ".rate"), perRecord, 4),
        new Ratio("throughput_vs_per_record_packed", RATE, f.get(packed + ".rate"), perRecord, 25),
        new Ratio(
            "throughput_vs_storm",
            RATE,
            best(f, MemoryIngest.LANES.stream().map(lanes -> "memory.files." + lanes)),
            best(f, StormIngest.SETUPS.stream().map(StormIngest.Setup::name)),
            10),
        new Ratio(
            "throughput_vs_flink",
            RATE,
            best(f, MemoryIngest.DISK_LANES.stream().map(lanes -> "disk." + lanes)),
            best(f, FlinkSetup.WORD_COUNT.stream().map(FlinkSetup::name)),
            1.5),
        time(f, "query_speed_vs_bare_handler", "jvm.query.idle", 0.5),
        time(f, "cold_start_speed_vs_bare_handler", "jvm.cold", 0.8),
        time(f, "cold_start_speed_vs_bare_handler_native", "native.cold", 0.8));
  }

  /** A query of Nexmark, with each engine in its best set-up. It has no target. */
  static Ratio of(Figures f, Nexmark query) {
    return new Ratio(
        "nexmark_" + query.name().toLowerCase(Locale.ROOT) + "_vs_flink",
        RATE,
        best(f, NexmarkJobs.LANES.stream().map(lanes -> query.figure("tine." + lanes))),
        best(f, FlinkSetup.NEXMARK.stream().map(setup -> query.figure(setup.name()))),
        Double.NaN);
  }

  double value() {
    return unit.equals(RATE) ? tine / baseline : baseline / tine;
  }

  boolean isMeasured() {
    return !Double.isNaN(value());
  }

  String verdict() {
    if (!isMeasured()) {
      return "skipped";
    }
    return value() >= target ? "met" : "MISSED";
  }

  private static Ratio time(Figures f, String name, String figure, double target) {
    return new Ratio(name, "ms", f.get(figure + ".tine"), f.get(figure + ".bare"), target);
  }

  private static double best(Figures f, Stream<String> contenders) {
    return contenders.mapToDouble(name -> f.get(name + ".rate")).max().orElseThrow();
  }
}
