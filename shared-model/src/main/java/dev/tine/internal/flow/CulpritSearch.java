package dev.tine.internal.flow;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Finds the records that make a batch fail, by running it again without them.
 *
 * <p>A failure while one record is in flight names its culprit. A failure in a key's new value,
 * such as an overflow, takes one more run, which adds that key's records one at a time. Any other
 * failure is pinned on the record that ends the shortest failing prefix of the batch.
 *
 * @param <S> what a run that succeeds gives
 */
public final class CulpritSearch<S> {
  /** Runs the records that have not failed. Records are known by their index in the batch. */
  public interface Runs<S> {
    /**
     * Runs the records before {@code end}, less {@code leftOut}, and has some keys examined if it
     * is told to.
     */
    Trial<S> run(int end, Set<Integer> leftOut, Optional<FailedKeys> examined);

    /** Makes a record a dead letter, which later runs leave out. */
    void fail(int record, Throwable failure);

    int failedCount();
  }

  /**
   * One run.
   *
   * @param ran the records that it ran. Its result counts within these.
   * @param finish gives what it has made, if it has not failed
   */
  public record Trial<S>(int end, List<Integer> ran, Run.Result result, Supplier<S> finish) {
    boolean hasFailed() {
      return result.failure() != null;
    }
  }

  private final Runs<S> runs;
  private final int records;

  public CulpritSearch(Runs<S> runs, int records) {
    this.runs = runs;
    this.records = records;
  }

  /** Fails the culprits, and returns what a run of all other records gives. */
  public S run() {
    Trial<S> trial = withoutBlamed(records, Set.of());
    if (trial.result().failedKeys().isPresent()) {
      examineKeys(trial).forEach(runs::fail);
      trial = withoutBlamed(records, Set.of());
    }
    return searchPrefixes(trial).finish().get();
  }

  /**
   * Returns the records that keys cannot take. They are only suspects until a run without them
   * succeeds, since a record may be refused for want of room that a failing one has taken. So what
   * was found before a further culprit came to light is looked for again.
   */
  private NavigableMap<Integer, Throwable> examineKeys(Trial<S> first) {
    Map<String, NavigableMap<Integer, Throwable>> suspects = new LinkedHashMap<>();
    Set<String> examinedStates = new HashSet<>();
    Trial<S> trial = first;
    while (trial.result().failedKeys().isPresent()) {
      FailedKeys keys = trial.result().failedKeys().get();
      Trial<S> examination = runs.run(records, all(suspects).keySet(), Optional.of(keys));
      int failedBefore = runs.failedCount();
      failBlamed(examination);
      if (examination.result().pinned().isEmpty() && runs.failedCount() == failedBefore) {
        break;
      }
      if (examinedStates.add(keys.state())) {
        suspects.clear();
      }
      NavigableMap<Integer, Throwable> ofState =
          suspects.computeIfAbsent(keys.state(), state -> new TreeMap<>());
      examination
          .result()
          .pinned()
          .forEach((record, failure) -> ofState.put(examination.ran().get(record), failure));
      trial = withoutBlamed(records, all(suspects).keySet());
      if (runs.failedCount() > failedBefore) {
        suspects.clear();
        trial = withoutBlamed(records, Set.of());
      }
    }
    // If the batch still fails, the suspects may be innocent, and the search by prefixes decides.
    return trial.hasFailed() ? new TreeMap<>() : all(suspects);
  }

  /** After each culprit the prefixes grow by doubling, so that many culprits cost few long runs. */
  private Trial<S> searchPrefixes(Trial<S> whole) {
    int good = 0;
    long step = 1;
    Trial<S> trial = whole;
    while (trial.hasFailed() || trial.end() < records) {
      if (trial.hasFailed()) {
        // Only user code that is not deterministic makes a prefix fail that has succeeded.
        good = bisect(good < trial.end() ? good : 0, trial);
        step = 1;
      } else {
        good = trial.end();
        step *= 2;
      }
      trial = withoutBlamed((int) Math.min(records, good + step), Set.of());
    }
    return trial;
  }

  private int bisect(int knownGood, Trial<S> knownBad) {
    int good = knownGood;
    Trial<S> bad = knownBad;
    while (bad.end() - good > 1) {
      int failedBefore = runs.failedCount();
      Trial<S> middle = withoutBlamed((good + bad.end()) >>> 1, Set.of());
      if (middle.hasFailed()) {
        bad = middle;
      } else if (runs.failedCount() == failedBefore) {
        good = middle.end();
      } else {
        // A record has been taken out since the longer prefix failed, which may now succeed.
        return middle.end();
      }
    }
    runs.fail(bad.ran().get(bad.ran().size() - 1), requireNonNull(bad.result().failure()));
    return bad.end();
  }

  /** Runs until no record fails while it is in flight. */
  private Trial<S> withoutBlamed(int end, Set<Integer> leftOut) {
    while (true) {
      Trial<S> trial = runs.run(end, leftOut, Optional.empty());
      if (trial.result().blamed().isEmpty()) {
        return trial;
      }
      failBlamed(trial);
    }
  }

  private void failBlamed(Trial<S> trial) {
    trial
        .result()
        .blamed()
        .forEach((record, failure) -> runs.fail(trial.ran().get(record), failure));
  }

  private static NavigableMap<Integer, Throwable> all(
      Map<String, NavigableMap<Integer, Throwable>> suspects) {
    NavigableMap<Integer, Throwable> all = new TreeMap<>();
    suspects.values().forEach(all::putAll);
    return all;
  }
}
