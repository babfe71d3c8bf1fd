package dev.tine.internal.ingest;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a batch. The three counts are of records.
 *
 * @param done how many messages, from the first on, commits now hold; only those are acknowledged
 * @param commits the txids that this call committed, in order
 * @param stopped why the rest is not done, or null if all is. The cause is passing.
 */
public record Outcome(
    int done,
    long applied,
    long duplicates,
    long deadLetters,
    List<Commit> commits,
    int recoveries,
    int laneWaits,
    @Nullable String stopped) {

  /** One committed txid, and the time from its first read to its commit. */
  public record Commit(
      int lane, long txid, String attempt, long applied, long deadLetters, long millis) {}
}
