package dev.tine.internal.commit;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.ledger.Generations;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.Receipt.Owner;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The lane that a transaction is prepared on. No intent is open in it, so its cells are all
 * committed.
 */
public final class LaneView {

  private final Context context;
  private final LaneWriter lane;
  private final LaneCells cells;
  private final CellReader reader;
  private final Generations generations;

  LaneView(Context context, LaneWriter lane, LaneCells cells) {

    this.context = context;
    this.lane = lane;
    this.cells = cells;
    this.generations = context.ledger().generations(context.heads().latest());
    this.reader = new CellReader(context.store());
  }

  public int number() {
    return lane.number();
  }

  /**
   * The txid and the epoch that the write set will be published with. Renewing the lease changes
   * the epoch, so ask for this last, after every read and every {@link #keepAlive}.
   */
  public Owner owner() {
    return lane.nextOwner();
  }

  /** The orders that the write set must obey. */
  public Orders orders() {
    return context.heads().latest().orders();
  }

  public Generations generations() {
    return generations;
  }

  /** [old-code-stays-out] Throws if a rebuild needs every record to be counted by other code. */
  public void requireCurrentBuild() {
    Optional<Operation> rebuild = orders().filling();
    if (rebuild.isPresent() && !rebuild.get().build().equals(context.build())) {
      throw new TineException(
          Kind.CONFLICT,
          "Another deploy is rebuilding state '%1$s', and only that one may write meanwhile. If it is gone, run `tine rebuild %1$s` again."
              .formatted(rebuild.get().target()));
    }
    if (rebuild.isEmpty() && orders().barred().contains(context.build())) {
      throw new TineException(
          Kind.CONFLICT,
          "A state has been rebuilt by a later deploy than this one, so this code may not add to it. Deploy the later code, or run `tine rebuild` with this.");
    }
  }

  /** The attempt's random id. */
  public long attempt() {
    return HexFormat.fromHexDigitsToLong(lane.attempt());
  }

  /** The random mark that the manifest has for a state in another store. */
  public String mark(String state) {
    return context.ledger().mark(context.heads().latest(), state);
  }

  /** Ends the attempt as a lost race if another writer has been in the lane. */
  public void confirm() {
    lane.confirm();
  }

  /**
   * What to throw to have the attempt start again, because something that it has read is out of
   * date.
   */
  public RuntimeException outOfDate() {
    return Interruption.stale("What the batch has read is out of date.");
  }

  /** Renews the lease if that is due, and ends the attempt if the time is up. Call it often. */
  public void keepAlive() {
    lane.keepAlive("computing a batch");
  }

  /** A state's cells at these keys. Those that are not known are read, {@code slice} to a call. */
  public List<Cell> load(String state, Guarantee kind, List<ItemKey> keys, int slice) {
    return cells.load(
        keys,
        missing ->
            reader.read(
                missing,
                slice,
                cell -> {
                  lane.keepAlive("reading cells");
                  requireNotAhead(state, kind, cell);
                  cells.put(cell);
                }));
  }

  /**
   * A cell can only be ahead of a head with no open intent if the two were restored to different
   * times.
   */
  private void requireNotAhead(String state, Guarantee kind, Cell cell) {
    boolean unfinished =
        cell.txid() == lane.txid()
            && kind != Guarantee.NON_TRANSACTIONAL
            && !Objects.equals(cell.value(), cell.prev());
    if (unfinished || cell.txid() > lane.txid() || cell.epoch() > lane.head().epoch()) {
      lane.confirm();
      throw new TineException(
          Kind.CONFLICT,
          ("A cell of state '%s' in lane %s is from txid %s, epoch %s, but the lane has committed"
                  + " only txid %s. Part of the table must have been restored. Restore both tables,"
                  + " whole, to one time.")
              .formatted(state, lane.number(), cell.txid(), cell.epoch(), lane.txid() - 1));
    }
  }
}
