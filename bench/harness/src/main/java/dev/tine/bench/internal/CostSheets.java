package dev.tine.bench.internal;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables of requests, dollars and quotas. */
record CostSheets(Figures f) {
  Sheet batches() {
    Sheet sheet =
        new Sheet(
            "Job",
            "Records",
            "Write units",
            "Files, in write units",
            "Read units",
            "Round trips",
            "ms");
    for (BatchCosts.Case test : BatchCosts.CASES) {
      for (int size : BatchCosts.SIZES) {
        if (size <= test.largest()) {
          sheet.add(
              size == BatchCosts.SIZES.get(0) ? test.label() : "",
              size,
              f.get(test.figure(size, "writes")),
              test.storage().equals("files") ? f.get(test.figure(size, "files")) : "",
              f.get(test.figure(size, "reads")),
              f.get(test.figure(size, "trips")),
              f.get(test.figure(size, "millis")));
        }
      }
    }
    return sheet;
  }

  Sheet dollars() {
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
    double transaction = units * Prices.WRITE_UNIT;
    sheet.add(
        "Word count by transactions, writes alone",
        price(transaction, 10) + Dollars.capacityNeeded(10 * units),
        price(transaction, 1_000) + Dollars.capacityNeeded(1_000 * units),
        price(transaction, 100_000) + Dollars.capacityNeeded(100_000 * units),
        Sheet.number(Prices.FLINK_PER_MONTH / Prices.SECONDS_PER_MONTH / transaction) + "/s");
    return sheet;
  }

  /** For a million events, and for a month. */
  private static String price(double perEvent, int eventsPerSecond) {
    double perMonth = perEvent * eventsPerSecond * Prices.SECONDS_PER_MONTH;
    return Sheet.number(perEvent * 1e6) + " / " + Sheet.number(perMonth);
  }

  private static String price(Dollars dollars, BatchCosts.Case test, int eventsPerSecond) {
    return price(dollars.perEvent(test, eventsPerSecond), eventsPerSecond)
        + Dollars.capacityNeeded(
            dollars.writeUnitsPerEvent(test, eventsPerSecond) * eventsPerSecond);
  }

  Sheet steadyStream() {
    Sheet sheet = new Sheet("Item", "Each second", "Dollars a month");
    SteadyStream.bill(f).forEach(line -> sheet.add(line.item(), line.perSecond(), line.perMonth()));
    SteadyStream.Line backups = SteadyStream.backups(f);
    sheet.add("**Ingest**", "", SteadyStream.perMonth(f));
    sheet.add(backups.item(), backups.perSecond(), backups.perMonth());
    sheet.add("**With backups**", "", SteadyStream.perMonth(f) + backups.perMonth());
    return sheet;
  }

  Sheet singleEvents() {
    Sheet sheet =
        new Sheet(
            "Senders send",
            "Route",
            "Ids",
            "States",
            "Events/s",
            "In a batch",
            "Write units",
            "Read units",
            "$ to accept",
            "$ to count");
    for (SingleEvents.Case test : SingleEvents.CASES) {
      sheet.add(
          test.busy() ? "Without a pause" : "Once a second",
          test.route().label,
          test.ids() == Ids.BY_SUBJECT ? "By subject" : "Each",
          test.inFiles() ? "In files" : "Plain",
          f.get(test.figure("rate")),
          f.get(test.figure("batch")),
          test.writeUnits(f),
          f.get(test.figure("reads")),
          1e6 * test.dollarsToAccept(f),
          1e6 * test.dollarsToCount(f));
    }
    return sheet;
  }

  Sheet quotas() {
    List<Quotas.Limit> limits = List.of(Quotas.Limit.values());
    Sheet sheet =
        new Sheet(
            row("Job", limits.stream().map(limit -> limit.label), "Binds first", "At events/s"));
    sheet.add(
        (Object[])
            row("**The limit**", limits.stream().map(limit -> Sheet.number(limit.most)), "", ""));
    for (BatchCosts.Case test : BatchCosts.CASES) {
      if (test.via() == BatchCosts.Via.KINESIS) {
        Quotas quotas = new Quotas(new Dollars(f), test);
        Optional<Quotas.Bound> first = quotas.first();
        sheet.add(
            (Object[])
                row(
                    test.label(),
                    limits.stream()
                        .map(limit -> Sheet.number(quotas.need(limit, Quotas.EVENTS_PER_SECOND))),
                    first.map(bound -> bound.limit().label).orElse("-"),
                    first.map(bound -> Sheet.number(bound.eventsPerSecond())).orElse("-")));
      }
    }
    return sheet;
  }

  private static String[] row(String first, Stream<String> middle, String... last) {
    return Stream.of(Stream.of(first), middle, Stream.of(last))
        .flatMap(cells -> cells)
        .toArray(String[]::new);
  }
}
