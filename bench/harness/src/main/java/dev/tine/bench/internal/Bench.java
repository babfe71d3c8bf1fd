package dev.tine.bench.internal;

import dev.tine.dynamodb.internal.ClientSettings;

/** Runs one part. The arguments are the root of the checkout and the part's name. */
public final class Bench {
  private Bench() {}

  public static void main(String[] args) throws Exception {
    ClientSettings.systemProperties().forEach(System::setProperty);
    Part part = Part.of(args);
    if (part.name().equals("report") || part.name().equals("publish")) {
      Report report = new Report(Figures.readAll(part.target().resolve("figures")));
      report.write(part.target(), System.out);
      if (part.name().equals("publish")) {
        report.publish(part.root().resolve("docs"));
      }
    } else {
      part.measure(Bench::measure);
    }
  }

  private static void measure(Part part, Figures figures) throws Exception {
    switch (part.name()) {
      case "ingest" -> EmulatorIngest.measure(figures);
      case "memory" -> MemoryIngest.inFiles(figures);
      case "cells" -> MemoryIngest.plain(figures);
      case "disk" -> MemoryIngest.onDisk(figures);
      case "storm" -> StormIngest.measure(figures);
      case "nexmark" -> NexmarkJobs.measure(figures, new Bids(Bids.COUNT));
      case "steady" -> SteadyStream.measure(figures);
      case "single" -> SingleEvents.measure(figures);
      case "large" -> LargeState.measure(figures);
      case "growth" -> Growth.measure(figures);
      case "batches" -> BatchCosts.measure(figures);
      case "history" -> HistoryCosts.measure(figures);
      case "lanes" -> Contention.lanes(figures);
      case "queries" -> Contention.queries(figures);
      case "jvm", "native" -> Functions.measure(figures, part.root(), part.name());
      default -> throw new IllegalArgumentException("No part is named " + part.name() + ".");
    }
  }
}
