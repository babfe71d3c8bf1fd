package dev.tine.meters;

import dev.tine.meters.internal.file.MeterFileReader;
import dev.tine.meters.internal.file.Suggestions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Currency;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * All that a file of meters says.
 *
 * @param name the topology's name, by which its data is found
 * @param meters what is measured
 * @param currency that of the prices
 * @param prices what it costs
 * @param limits how much a subject may use
 * @param revision raised to accept a change to what has been invoiced
 * @param closeAfter how long after its end a period closes by itself
 * @param ids how the ids of events are kept
 * @param history for how long events are kept
 */
public record MeterFile(
    String name,
    List<Meter> meters,
    Optional<Currency> currency,
    List<Price> prices,
    List<Limit> limits,
    int revision,
    Optional<Duration> closeAfter,
    Ids ids,
    Duration history) {

  /** The most meters that a file may have. */
  static final int MAX_METERS = 100;

  /** The name of a topology whose file gives none. */
  public static final String DEFAULT_NAME = "meters";

  /** For how long events are kept if the file does not say. */
  public static final Duration DEFAULT_HISTORY = Duration.ofDays(3650);

  /** How the ids of events are kept. */
  public enum Ids {
    /** Each by itself, so that a copy with another time is dropped too. */
    EACH,
    /** By subject and time, which is nearly free. An event must then have a time. */
    BY_SUBJECT
  }

  /** Refuses too many meters, and two with one slug. */
  public MeterFile {
    meters = List.copyOf(meters);
    prices = List.copyOf(prices);
    limits = List.copyOf(limits);
    if (meters.size() > MAX_METERS) {
      throw new IllegalArgumentException("A file has at most " + MAX_METERS + " meters.");
    }
    Set<String> slugs = new HashSet<>();
    for (Meter meter : meters) {
      if (!slugs.add(meter.slug())) {
        throw new IllegalArgumentException("Two meters have the slug '" + meter.slug() + "'.");
      }
    }
  }

  /**
   * Reads the YAML of a file.
   *
   * @throws IllegalArgumentException if it is wrong, with the line and the likely mend
   */
  public static MeterFile parse(String yaml) {
    return MeterFileReader.read(yaml.getBytes(StandardCharsets.UTF_8), note -> {});
  }

  /** Like {@link #parse}, for a file among an app's resources, such as {@code /meters.yaml}. */
  public static MeterFile resource(Class<?> app, String name) {
    try (InputStream in = app.getResourceAsStream(name)) {
      if (in == null) {
        throw new IllegalArgumentException("The app has no resource " + name + ".");
      }
      return MeterFileReader.read(in.readAllBytes(), note -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A file with only these meters. */
  public static MeterFile of(Meter... meters) {
    return new MeterFile(
        DEFAULT_NAME,
        List.of(meters),
        Optional.empty(),
        List.of(),
        List.of(),
        1,
        Optional.empty(),
        Ids.EACH,
        DEFAULT_HISTORY);
  }

  /** What is wrong with a type of events, if no meter reads it. */
  public Optional<String> whyUnmetered(String eventType) {
    List<String> types = meters.stream().map(Meter::eventType).distinct().toList();
    return types.contains(eventType)
        ? Optional.empty()
        : Optional.of(
            "No meter reads the type '%.100s'. %s"
                .formatted(eventType, Suggestions.mend(eventType, types)));
  }

  /** The meter with a slug. */
  public Optional<Meter> meter(String slug) {
    return meters.stream().filter(meter -> meter.slug().equals(slug)).findFirst();
  }
}
