package dev.tine.internal.commit;

import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Head;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * All that a txid writes.
 *
 * @param totals what it adds to its lane's totals
 * @param sealed whether recovery must finish it rather than undo it, once it owns its receipts
 * @param commitBefore the epoch millisecond from which it must not commit
 * @param notes what its commit makes of the notes in the lane's head
 * @param result what the caller is given back once it has committed
 */
public record WriteSet<R>(
    List<Change> cells,
    List<ReceiptChange> receipts,
    List<Attachment> attachments,
    Head.Totals totals,
    boolean sealed,
    long commitBefore,
    Splitting splitting,
    UnaryOperator<Head.Notes> notes,
    R result) {

  /** Whether the work could be done as several smaller txids. */
  public enum Splitting {
    IMPOSSIBLE,
    /** Each part would write most of the same cells again. */
    WASTEFUL,
    CHEAP
  }

  /** A write set that only moves receipts. */
  public static <R> WriteSet<R> ofReceipts(
      List<ReceiptChange> receipts, Head.Totals totals, R result) {
    return new WriteSet<>(
        List.of(),
        receipts,
        List.of(),
        totals,
        false,
        Long.MAX_VALUE,
        Splitting.IMPOSSIBLE,
        UnaryOperator.identity(),
        result);
  }

  /** A write set with no receipts. It is sealed if a cell of it could not be undone. */
  public static <R> WriteSet<R> ofCells(
      List<Change> cells,
      List<Attachment> attachments,
      long commitBefore,
      Splitting splitting,
      R result) {
    boolean sealed = cells.stream().anyMatch(change -> change.kind() != Guarantee.OPAQUE);
    return new WriteSet<>(
        cells,
        List.of(),
        attachments,
        Head.Totals.NONE,
        sealed,
        commitBefore,
        splitting,
        UnaryOperator.identity(),
        result);
  }

  int writes() {
    return cells.size() + receipts.size();
  }
}
