package dev.tine.bench.internal;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Measurements by name. One that was not taken is NaN, and so is all that follows from it. */
public final class Figures {
  static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, Double> values = new LinkedHashMap<>();

  static Figures readAll(Path directory) throws IOException {
    Figures all = new Figures();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.json")) {
      for (Path file : files) {
        all.values.putAll(
            JSON.readValue(file.toFile(), new TypeReference<Map<String, Double>>() {}));
      }
    }
    return all;
  }

  /** The least sample that this share of the samples does not exceed. */
  static double quantile(Collection<Double> samples, double share) {
    List<Double> sorted = samples.stream().sorted().toList();
    return sorted.get((int) Math.ceil(share * sorted.size()) - 1);
  }

  static double median(Collection<Double> samples) {
    return quantile(samples, 0.5);
  }

  public static double millisSince(long nanoTime) {
    return (double) (System.nanoTime() - nanoTime) / 1e6;
  }

  public synchronized void put(String name, double value) {
    values.put(name, value);
  }

  double get(String name) {
    return values.getOrDefault(name, Double.NaN);
  }

  void write(Path file) throws IOException {
    Files.writeString(
        file, JSON.writerWithDefaultPrettyPrinter().writeValueAsString(values) + "\n");
  }
}
