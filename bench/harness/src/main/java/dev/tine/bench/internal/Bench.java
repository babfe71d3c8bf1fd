package dev.tine.bench.internal;

import dev.tine.dynamodb.internal.ClientSettings;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs one part. The arguments are the root of the checkout and the part's name. */
public final class Bench {
  private Bench() {}

  public static void main(String[] args) throws Exception {
    // Storm's threads would keep a JVM alive that has failed.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace(System.err);
              System.exit(1);
            });
    ClientSettings.systemProperties().forEach(System::setProperty);
    Path root = Path.of(args[0]);
    String part = args[1];
    Path target = root.resolve("bench/target");
    if (part.equals("report") || part.equals("publish")) {
      Report report = new Report(Figures.readAll(target.resolve("figures")));
      report.write(target, System.out);
      if (part.equals("publish")) {
        report.publish(root.resolve("docs"));
      }
      return;
    }
    Path file = target.resolve("figures").resolve(part + ".json");
    Files.deleteIfExists(file);
    System.err.println("Measuring " + part);
    Figures figures = new Figures();
    switch (part) {
      case "ingest" -> EmulatorIngest.measure(figures);
      case "memory" -> MemoryIngest.measure(figures);
      case "storm" -> StormIngest.measure(figures);
      case "growth" -> Growth.measure(figures);
      case "batches" -> BatchCosts.measure(figures);
      case "history" -> HistoryCosts.measure(figures);
      case "lanes" -> Contention.lanes(figures);
      case "queries" -> Contention.queries(figures);
      case "jvm", "native" -> Functions.measure(figures, root, part);
      default -> throw new IllegalArgumentException("No part is named " + part + ".");
    }
    figures.write(file);
    System.exit(0);
  }
}
