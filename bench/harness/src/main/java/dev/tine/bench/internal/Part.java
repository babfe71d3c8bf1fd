package dev.tine.bench.internal;

import java.nio.file.Files;
import java.nio.file.Path;

/** One part of bench/run, which has a JVM to itself and leaves a file of figures. */
public record Part(Path root, String name) {
  /** What a part does. */
  public interface Measurement {
    void run(Part part, Figures figures) throws Exception;
  }

  /** Takes a command line: the root of the checkout, and the part's name. */
  public static Part of(String[] args) {
    return new Part(Path.of(args[0]), args[1]);
  }

  Path target() {
    return root.resolve("bench/target");
  }

  /** Measures, and ends the JVM. */
  public void measure(Measurement measurement) throws Exception {
    // Storm's and Flink's threads would keep a JVM alive that has failed.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace(System.err);
              System.exit(1);
            });
    Path file = target().resolve("figures").resolve(name + ".json");
    Files.deleteIfExists(file);
    System.err.println("Measuring " + name);
    long start = System.nanoTime();
    Figures figures = new Figures();
    measurement.run(this, figures);
    figures.write(file);
    System.err.println("  in " + Math.round(Figures.millisSince(start) / 1e3) + " s");
    System.exit(0);
  }
}
