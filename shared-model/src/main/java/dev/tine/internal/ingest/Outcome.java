package dev.tine.internal.ingest;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a batch. The counts after the first are of records.
 *
 * @param done how many messages, from the first on, commits now hold; only those are acknowledged
 * @param dropped the records of a subject who was being erased
 * @param failures the dead letters that count towards the failure limit
 * @param commits the txids that this call committed, in order
 * @param retries how often it lost a race for a txid, or computed a piece again
 * @param troubles why a checkpoint or a compaction has failed after the commits, if one has
 * @param stopped why the rest is not done, or null if all is. The cause is temporary.
 */
public record Outcome(
    int done,
    long applied,
    long duplicates,
    long dropped,
    long deadLetters,
    long failures,
    List<Commit> commits,
    int retries,
    List<String> troubles,
    @Nullable String stopped) {
  public static final Outcome NOTHING = ofDuplicates(0);

  static Outcome ofDuplicates(int messages) {
    return new Outcome(messages, 0, messages, 0, 0, 0, List.of(), 0, List.of(), null);
  }

  Outcome plus(Outcome later) {
    List<Commit> both = new ArrayList<>(commits);
    both.addAll(later.commits);
    return new Outcome(
        done + later.done,
        applied + later.applied,
        duplicates + later.duplicates,
        dropped + later.dropped,
        deadLetters + later.deadLetters,
        failures + later.failures,
        both,
        Math.max(retries, later.retries),
        later.troubles.isEmpty() ? troubles : later.troubles,
        stopped == null ? later.stopped : stopped);
  }

  /**
   * One committed txid, and the time from its first read to its commit.
   *
   * @param firstDeadLetters as many of its dead letters as a reply describes
   */
  public record Commit(
      long txid, long applied, long deadLetters, long millis, List<Letter> firstDeadLetters) {}

  /** A new dead letter, with the index in the batch of the message that held its record. */
  public record Letter(String id, int message, String cause) {}
}
