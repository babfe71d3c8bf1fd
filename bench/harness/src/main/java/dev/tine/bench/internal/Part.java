package dev.tine.bench.internal;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * One part of bench/run, which has a JVM to itself and leaves a file of figures.
 *
 * @param trial whether it runs at a tiny size, which shows only that it works
 */
public record Part(Path root, String name, boolean trial) {
  /** What a part does. */
  public interface Measurement {
    void run(Part part, Figures figures) throws Exception;
  }

  /** Takes a command line: the root of the checkout, the part's name, and "full" or "trial". */
  public static Part of(String[] args) {
    return new Part(Path.of(args[0]), args[1], args[2].equals("trial"));
  }

  public int size(int full, int tiny) {
    return trial ? tiny : full;
  }

  public Duration time(Duration full) {
    return trial ? Duration.ofSeconds(1) : full;
  }

  /** The set-ups to run, of which a trial takes the first. */
  public <T> List<T> some(List<T> setups) {
    return setups.subList(0, size(setups.size(), 1));
  }

  Path target() {
    return root.resolve(trial ? "bench/target/trial" : "bench/target");
  }

  Path figures() {
    return target().resolve("figures");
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
    Path file = Files.createDirectories(figures()).resolve(name + ".json");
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
