package dev.tine.bench.internal;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The tables of time and memory. */
record SpeedSheets(Figures f) {
  Sheet lanes() {
    Sheet sheet = new Sheet("Lanes", "Records/s, memory store", "Records/s, emulator");
    for (int lanes : Contention.LANES) {
      sheet.add(lanes, f.get("lanes.memory." + lanes), f.get("lanes.emulator." + lanes));
    }
    return sheet;
  }

  Sheet queries() {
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
              refusals(name),
              f.get(name + ".trips"),
              backend.equals("memory") ? Double.NaN : f.get(name + ".units"));
        }
      }
    }
    return sheet;
  }

  Sheet functions() {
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

  Sheet growth() {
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
    return grown(
        batch.name() + what, new Growth.Case(batch.family(), batch.records() / 10).name() + what);
  }

  private String grown(String name, String ofATenth) {
    double figure = f.get(name);
    double times = figure / f.get(ofATenth);
    return Sheet.number(figure) + (Double.isNaN(times) ? "" : " (x" + Sheet.number(times) + ")");
  }

  Sheet largeState() {
    Sheet sheet = new Sheet(byKeys("Keys", keys -> Sheet.number(keys)));
    addGrown(sheet, "Counting every key once, ms", ".fill");
    addGrown(sheet, "A warm batch, ms", ".batch");
    addGrown(sheet, "Cold first commit, ms", ".commit.millis");
    addGrown(sheet, "Cold first query, ms", ".query.millis");
    addGrown(sheet, "Files that it fetches", ".query.files");
    addGrown(sheet, "MB that it fetches", ".query.fetched");
    addGrown(sheet, "MB live in ingest", ".commit.live");
    addGrown(sheet, "MB live in query", ".query.live");
    return sheet;
  }

  Sheet largeStateQueries() {
    Sheet sheet = new Sheet("Ingest", "Keys", "p50 ms", "p99 ms", "503s");
    for (String ingest : List.of("steady", "saturating")) {
      for (int keys : LargeState.KEYS) {
        String name = "large." + keys + "." + ingest;
        sheet.add(ingest, keys, f.get(name + ".p50"), f.get(name + ".p99"), refusals(name));
      }
    }
    return sheet;
  }

  private void addGrown(Sheet sheet, String label, String what) {
    sheet.add(
        (Object[])
            byKeys(label, keys -> grown("large." + keys + what, "large." + keys / 10 + what)));
  }

  private static String[] byKeys(String label, IntFunction<String> cell) {
    return Stream.concat(Stream.of(label), LargeState.KEYS.stream().map(cell::apply))
        .toArray(String[]::new);
  }

  private String refusals(String name) {
    return Sheet.number(f.get(name + ".refused")) + " of " + Sheet.number(f.get(name + ".count"));
  }
}
