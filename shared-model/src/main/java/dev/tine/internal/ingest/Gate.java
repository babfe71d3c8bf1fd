package dev.tine.internal.ingest;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.log.Transaction;
import java.util.function.Supplier;

/**
 * Decides whether a batch in which many records fail goes on and makes dead letters, or is refused.
 */
interface Gate {
  /** Lets every failing record become a dead letter, as a replay of dead letters does. */
  Gate OPEN = (failures, firstCause) -> {};

  /**
   * How many of a batch's records have failed so far.
   *
   * @param judged the records that have been run, in this piece and the earlier ones
   * @param others the batch's other records: those applied before, and those of later pieces
   */
  record Failures(long failed, long judged, long others) {}

  /** Throws if these failures are too many to make dead letters of. */
  void require(Failures failures, Supplier<String> firstCause);

  /** Is shown each transaction in which a piece is about to be computed. */
  default void see(Work work) {}

  /** Adds what it notes of a piece with this tally to the piece's transaction. */
  default void add(Transaction transaction, Tally tally) {}

  /** Is told that such a piece has committed. */
  default void committed(Tally tally) {}

  /** Runs the batch. */
  default Outcome guard(Supplier<Outcome> batch) {
    return batch.get();
  }

  /** The refusal of a batch. {@code consequence} is a sentence that ends in a space, or empty. */
  static TineException refusal(long failed, long records, String consequence, String firstCause) {
    return new TineException(
        TineException.Kind.UNPROCESSABLE,
        ("At least %s of %s records fail, so the batch is refused rather than turned into dead"
                + " letters. %sFix the topology or the records, or raise TINE_MAX_FAILURE_SHARE to let them through."
                + " The first failure: %s")
            .formatted(failed, records, consequence, firstCause));
  }
}
