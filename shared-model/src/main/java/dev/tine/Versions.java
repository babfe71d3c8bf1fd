package dev.tine;

import dev.tine.internal.keys.Changeover;
import dev.tine.internal.keys.Cuts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The versions of a value over time, as {@link Aggregators#versions} keeps them.
 *
 * @param versions at least one, earliest first. Each holds until the next.
 * @param <V> the type of the value
 */
public record Versions<V>(List<Version<V>> versions) {
  /**
   * One version.
   *
   * @param since when it comes into force, or empty if it holds from the beginning
   * @param value what holds from then on
   * @param <V> the type of the value
   */
  public record Version<V>(Optional<Instant> since, V value) {
    private Instant start() {
      return since.orElse(Instant.MIN);
    }
  }

  /** Refuses versions that are out of order, and none. */
  public Versions {
    versions = List.copyOf(versions);
    if (versions.isEmpty()) {
      throw new IllegalArgumentException("There is at least one version.");
    }
    for (int i = 1; i < versions.size(); i++) {
      if (!versions.get(i - 1).start().isBefore(versions.get(i).start())) {
        throw new IllegalArgumentException("Each version starts after the one before it.");
      }
    }
  }

  /** The value in force at a time, or null if the earliest version starts later. */
  public @Nullable V at(Instant time) {
    for (int i = versions.size() - 1; i >= 0; i--) {
      if (!versions.get(i).start().isAfter(time)) {
        return versions.get(i).value();
      }
    }
    return null;
  }

  /**
   * The periods that these versions give, such that each instant is in exactly one.
   *
   * <p>The earliest version's windows hold from the beginning. A period that is running when a
   * later version starts ends as planned. The next has the name that it would have had, and ends
   * with a window of the new version: the first that is not more than half over when that period
   * starts.
   *
   * @param windows gives a version's windows, which may not slide, and have no allowed lateness and
   *     no retention
   */
  public Windows periods(Function<? super V, Windows> windows) {
    Cuts cuts = Changeover.requireTiling(windows.apply(versions.get(0).value()).scheme.ownCuts());
    for (int i = 1; i < versions.size(); i++) {
      Version<V> version = versions.get(i);
      cuts = Changeover.of(cuts, version.start(), windows.apply(version.value()).scheme.ownCuts());
    }
    return Windows.of(cuts);
  }
}
