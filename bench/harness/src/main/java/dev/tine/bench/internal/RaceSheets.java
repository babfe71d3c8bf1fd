package dev.tine.bench.internal;

/** The tables of Tine beside other engines and patterns. */
record RaceSheets(Figures f) {
  Sheet ratios() {
    Sheet sheet = new Sheet("Name", "Ratio", "Target", "Result");
    for (Ratio r : Ratio.all(f)) {
      String name = "`" + r.name() + "`";
      sheet.add(name, r.value(), r.target(), r.verdict());
    }
    return sheet;
  }

  Sheet emulator() {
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

  Sheet storm() {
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

  Sheet flink() {
    Sheet sheet = new Sheet("Engine", "State", "Parallelism", "Records/s");
    for (FlinkSetup s : FlinkSetup.WORD_COUNT) {
      sheet.add("Flink", s.state(), s.parallelism(), f.get(s.name() + ".rate"));
    }
    for (int lanes : MemoryIngest.DISK_LANES) {
      sheet.add("Tine", "In files", lanes, f.get("disk." + lanes + ".rate"));
    }
    return sheet;
  }

  Sheet nexmark() {
    Sheet sheet =
        new Sheet(
            "Query", "Rows of state", "Rows of answer", "Tine, bids/s", "Flink, bids/s", "Ratio");
    for (Nexmark query : Nexmark.values()) {
      Ratio r = Ratio.of(f, query);
      sheet.add(
          query.label,
          f.get(query.figure("state")),
          f.get(query.figure("answer")),
          r.tine(),
          r.baseline(),
          r.value());
    }
    return sheet;
  }
}
