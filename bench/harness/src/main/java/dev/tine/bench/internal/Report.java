package dev.tine.bench.internal;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tables, results.json and the plot. */
record Report(Figures f) {
  void write(Path target, PrintStream out) throws IOException {
    sheets().forEach((name, sheet) -> out.print("\n" + name + "\n\n" + sheet));
    Figures results = new Figures();
    for (Ratio ratio : Ratio.all(f)) {
      if (ratio.isMeasured()) {
        results.put(ratio.name(), ratio.value());
      }
    }
    results.write(target.resolve("results.json"));
    Files.writeString(target.resolve("performance.svg"), Plot.of(f));
  }

  /** Replaces the table under each comment of the page that names one, and the plot. */
  void publish(Path docs) throws IOException {
    Path file = docs.resolve("performance.md");
    String page = Files.readString(file);
    for (Map.Entry<String, Sheet> sheet : sheets().entrySet()) {
      String marker = "<!-- bench/run: " + sheet.getKey() + " -->\n";
      Matcher table = Pattern.compile(Pattern.quote(marker) + "\n(\\|.*\n)+").matcher(page);
      if (!table.find()) {
        throw new IllegalStateException(file + " has no table under " + marker);
      }
      page = table.replaceFirst(Matcher.quoteReplacement(marker + "\n" + sheet.getValue()));
    }
    Files.writeString(file, page);
    Files.writeString(docs.resolve("performance.svg"), Plot.of(f));
  }

  /** The ratios come last, to be the ones left on the screen. */
  private Map<String, Sheet> sheets() {
    Map<String, Sheet> sheets = new LinkedHashMap<>();
    sheets.put("Ingest on the emulator", emulator());
    sheets.put("Memory state", storm());
    sheets.put("Against Flink", flink());
    sheets.put("One batch at 5 ms a request", batches());
    sheets.put("Lanes on one key", lanes());
    sheets.put("Queries at 5 ms a request", queries());
    sheets.put("Packaged functions", functions());
    sheets.put("Growth", growth());
    sheets.put("Writing a history", historyWrites());
    sheets.put("Listing a subject", historyLists());
    sheets.put("Rebuilding at 5 ms a request", rebuilds());
    sheets.put("Dollars", dollars());
    sheets.put("Ratios", ratios());
    return sheets;
  }

  private Sheet ratios() {
    Sheet sheet = new Sheet("Name", "Tine", "Baseline", "Unit", "Ratio", "Target", "Result");
    for (Ratio r : Ratio.all(f)) {
      String name = "`" + r.name() + "`";
      sheet.add(name, r.tine(), r.baseline(), r.unit(), r.value(), r.target(), r.verdict());
    }
    return sheet;
  }

  private Sheet emulator() {
    Sheet sheet = new Sheet("Records in a batch", "100", "1,000", "10,000");
    bySize(sheet, "Distinct keys", "keys", "");
    bySize(sheet, "Write units: transactions (calculated)", "transactions", ".units");
    bySize(sheet, "Write units: Tine", "plain", ".units");
    bySize(sheet, "Write units: Tine, packed", "packed", ".units");
    bySize(sheet, "Records/s: per-record pattern", "perRecord", ".rate");
    bySize(sheet, "Records/s: Tine", "plain", ".rate");
    bySize(sheet, "Records/s: Tine, packed", "packed", ".rate");
    return sheet;
  }

  private void bySize(Sheet sheet, String label, String contender, String what) {
    String stem = "ingest." + contender + ".";
    sheet.add(
        label, f.get(stem + 100 + what), f.get(stem + 1000 + what), f.get(stem + 10000 + what));
  }

  private Sheet storm() {
    Sheet sheet = new Sheet("Engine", "Parallelism", "Batches pending", "Hand-over", "Records/s");
    for (StormIngest.Setup s : StormIngest.SETUPS) {
      sheet.add("Storm", s.parallelism(), s.pending(), s.handOver(), f.get(s.name() + ".rate"));
    }
    for (int lanes : MemoryIngest.LANES) {
      sheet.add("Tine, plain", lanes, "", "", f.get("memory." + lanes + ".rate"));
    }
    for (int lanes : MemoryIngest.LANES) {
      sheet.add("Tine, in files", lanes, "", "", f.get("memory.files." + lanes + ".rate"));
    }
    return sheet;
  }

  private Sheet flink() {
    Sheet sheet = new Sheet("Engine", "State", "Parallelism", "Records/s");
    for (FlinkSetup s : FlinkSetup.WORD_COUNT) {
      sheet.add("Flink", s.state(), s.parallelism(), f.get(s.name() + ".rate"));
    }
    for (int lanes : MemoryIngest.DISK_LANES) {
      sheet.add("Tine", "In files", lanes, f.get("disk." + lanes + ".rate"));
    }
    return sheet;
  }

  private Sheet batches() {
    Sheet sheet = new Sheet("Job", "Records", "Write units", "Read units", "Round trips", "ms");
    for (BatchCosts.Case test : BatchCosts.CASES) {
      for (int size : BatchCosts.SIZES) {
        if (size <= test.largest()) {
          sheet.add(
              size == BatchCosts.SIZES.get(0) ? test.label() : "",
              size,
              f.get(test.figure(size, "writes")),
              f.get(test.figure(size, "reads")),
              f.get(test.figure(size, "trips")),
              f.get(test.figure(size, "millis")));
        }
      }
    }
    return sheet;
  }

  private Sheet lanes() {
    Sheet sheet = new Sheet("Lanes", "Records/s, memory store", "Records/s, emulator");
    for (int lanes : Contention.LANES) {
      sheet.add(lanes, f.get("lanes.memory." + lanes), f.get("lanes.emulator." + lanes));
    }
    return sheet;
  }

  private Sheet queries() {
    Sheet sheet =
        new Sheet(
            "Store", "Lanes", "Ingest", "p50 ms", "p99 ms", "503s", "Round trips", "Read units");
    for (String backend : Contention.BACKENDS) {
      for (int lanes : Contention.QUERY_LANES) {
        for (String ingest : List.of("idle", "busy")) {
          String name = "query." + backend + "." + lanes + "." + ingest;
          sheet.add(
              backend,
              lanes,
              ingest.equals("idle") ? "idle" : "saturating",
              f.get(name + ".p50"),
              f.get(name + ".p99"),
              Sheet.number(f.get(name + ".refused"))
                  + " of "
                  + Sheet.number(f.get(name + ".count")),
              f.get(name + ".trips"),
              backend.equals("memory") ? Double.NaN : f.get(name + ".units"));
        }
      }
    }
    return sheet;
  }

  private Sheet functions() {
    Sheet sheet = new Sheet("Measure", "JVM: Tine", "JVM: bare", "Native: Tine", "Native: bare");
    byPlatform(sheet, "Cold start, ms", ".cold.tine", ".cold.bare");
    byPlatform(sheet, "Query, ms", ".query.idle.tine", ".query.idle.bare");
    byPlatform(sheet, "Query after a commit, ms", ".query.busy.tine", ".query.busy.bare");
    byPlatform(sheet, "Peak memory of query, MiB", ".memory.query", ".memory.bare");
    byPlatform(sheet, "Peak memory of ingest, MiB", ".memory.ingest", ".none");
    return sheet;
  }

  private void byPlatform(Sheet sheet, String label, String tine, String bare) {
    sheet.add(
        label,
        f.get("jvm" + tine),
        f.get("jvm" + bare),
        f.get("native" + tine),
        f.get("native" + bare));
  }

  private Sheet growth() {
    Sheet sheet = new Sheet("Keys", "Records", "ms", "MB allocated", "MB live");
    for (Growth.Case batch : Growth.CASES) {
      sheet.add(
          batch.family().equals("zipf") ? "The workload's" : "Two new ones in each record",
          batch.records(),
          grown(batch, ".millis"),
          grown(batch, ".allocated"),
          grown(batch, ".live"));
    }
    return sheet;
  }

  /** A figure, with how many times that of a tenth of the records it is. */
  private String grown(Growth.Case batch, String what) {
    double figure = f.get(batch.name() + what);
    double times =
        figure / f.get(new Growth.Case(batch.family(), batch.records() / 10).name() + what);
    return Sheet.number(figure) + (Double.isNaN(times) ? "" : " (x" + Sheet.number(times) + ")");
  }

  private Sheet historyWrites() {
    Sheet sheet = new Sheet("Events in a batch", "Without a history", "With one", "Added");
    for (int batch : HistoryCosts.BATCHES) {
      double without = f.get("history.writes." + batch + ".without");
      double with = f.get("history.writes." + batch + ".with");
      sheet.add(batch, without, with, with - without);
    }
    return sheet;
  }

  private Sheet historyLists() {
    Sheet sheet = new Sheet("Other subjects", "Read units", "Round trips");
    for (int others : HistoryCosts.OTHER_SUBJECTS) {
      String name = "history.list." + others;
      sheet.add(others, f.get(name + ".reads"), f.get(name + ".trips"));
    }
    return sheet;
  }

  private Sheet rebuilds() {
    Sheet sheet =
        new Sheet(
            "Events",
            "In batches of",
            "Ingest ms",
            "Rebuild ms",
            "Ingest round trips",
            "Rebuild round trips",
            "MB live");
    for (HistoryCosts.Rebuild test : HistoryCosts.REBUILDS) {
      sheet.add(
          test.events(),
          test.batch(),
          f.get(test.figure("ingest.millis")),
          f.get(test.figure("millis")),
          f.get(test.figure("ingest.trips")),
          f.get(test.figure("trips")),
          f.get(test.figure("live")));
    }
    return sheet;
  }

  private Sheet dollars() {
    Sheet sheet =
        new Sheet("Job", "10 events/s", "1,000 events/s", "100,000 events/s", "Flink from");
    Dollars dollars = new Dollars(f);
    for (BatchCosts.Case test : BatchCosts.CASES) {
      sheet.add(
          test.label(),
          price(dollars, test, 10),
          price(dollars, test, 1_000),
          price(dollars, test, 100_000),
          Sheet.number(dollars.flinkIsCheaperFrom(test)) + "/s");
    }
    double units = f.get("ingest.transactions.10000.units") / 10_000;
    double transaction = units * Dollars.WRITE_UNIT;
    sheet.add(
        "Word count by transactions, writes alone",
        price(transaction, 10) + Dollars.capacityNeeded(10 * units),
        price(transaction, 1_000) + Dollars.capacityNeeded(1_000 * units),
        price(transaction, 100_000) + Dollars.capacityNeeded(100_000 * units),
        Sheet.number(Dollars.FLINK_PER_MONTH / Dollars.SECONDS_PER_MONTH / transaction) + "/s");
    return sheet;
  }

  /** For a million events, and for a month. */
  private static String price(double perEvent, int eventsPerSecond) {
    double perMonth = perEvent * eventsPerSecond * Dollars.SECONDS_PER_MONTH;
    return Sheet.number(perEvent * 1e6) + " / " + Sheet.number(perMonth);
  }

  private static String price(Dollars dollars, BatchCosts.Case test, int eventsPerSecond) {
    return price(dollars.perEvent(test, eventsPerSecond), eventsPerSecond)
        + Dollars.capacityNeeded(
            dollars.writeUnitsPerEvent(test, eventsPerSecond) * eventsPerSecond);
  }
}
