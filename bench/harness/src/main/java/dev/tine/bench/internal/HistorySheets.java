package dev.tine.bench.internal;

/** The tables of what a history costs. */
record HistorySheets(Figures f) {
  Sheet writes() {
    Sheet sheet = new Sheet("Events in a batch", "Without a history", "With one", "Added");
    for (int batch : HistoryCosts.BATCHES) {
      double without = f.get("history.writes." + batch + ".without");
      double with = f.get("history.writes." + batch + ".with");
      sheet.add(batch, without, with, with - without);
    }
    return sheet;
  }

  Sheet lists() {
    Sheet sheet = new Sheet("Other subjects", "Read units", "Round trips");
    for (int others : HistoryCosts.OTHER_SUBJECTS) {
      String name = "history.list." + others;
      sheet.add(others, f.get(name + ".reads"), f.get(name + ".trips"));
    }
    return sheet;
  }

  Sheet rebuilds() {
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
}
