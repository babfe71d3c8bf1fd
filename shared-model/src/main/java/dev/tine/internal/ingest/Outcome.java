package dev.tine.internal.ingest;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a batch. The counts after the first are of records.
 *
 * @param done how many messages, from the first on, commits now hold; only those are acknowledged
 * @param failures the dead letters that count towards the failure limit
 * @param commits the txids that this call committed, in order
 * @param fileStateFill the percentage of its greatest size that the fullest state in files has
 *     reached in a lane that was written
 * @param stopped why the rest is not done, or null if all is. The cause is temporary.
 */
public record Outcome(
    int done,
    long applied,
    long duplicates,
    long deadLetters,
    long failures,
    List<Commit> commits,
    int recoveries,
    int laneWaits,
    int fileStateFill,
    @Nullable String stopped) {

  static Outcome ofDuplicates(int messages) {
    return new Outcome(messages, 0, messages, 0, 0, List.of(), 0, 0, 0, null);
  }

  static Outcome ofApplied(int records) {
    return new Outcome(records, records, 0, 0, 0, List.of(), 0, 0, 0, null);
  }

  Outcome plus(Outcome later) {
    List<Commit> both = new ArrayList<>(commits);
    both.addAll(later.commits);
    return new Outcome(
        done + later.done,
        applied + later.applied,
        duplicates + later.duplicates,
        deadLetters + later.deadLetters,
        failures + later.failures,
        both,
        recoveries + later.recoveries,
        laneWaits + later.laneWaits,
        Math.max(fileStateFill, later.fileStateFill),
        stopped == null ? later.stopped : stopped);
  }

  /**
   * One committed txid, and the time from its first read to its commit.
   *
   * @param firstDeadLetters as many of its dead letters as a reply describes
   */
  public record Commit(
      int lane,
      long txid,
      String attempt,
      long applied,
      long deadLetters,
      long millis,
      List<Letter> firstDeadLetters) {}

  /** A new dead letter, with the index in the batch of the message that held its record. */
  public record Letter(String id, int message, String cause) {}
}
