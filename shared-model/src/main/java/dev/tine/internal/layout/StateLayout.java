package dev.tine.internal.layout;

import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.KeySpan;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Value;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where one state's values lie, and how they are found. A layout turns keys into cells. What makes
 * those cells commit, and which of their values a reader may see, is the same for every layout.
 *
 * <p>Keys are encoded. A <em>share</em> is what one lane holds of one key's value.
 */
public sealed interface StateLayout permits CellPerKey, FileBacked, HeldToSubject, Packed, Spread {
  /** Opens the state for one run of a batch, on the cells of the run's lane. */
  Slots open(OwnCells cells);

  /** Shows each committed share of these distinct keys, lane by lane, as of whole txids. */
  void lookUp(CommittedCells cells, Collection<String> keys, BiConsumer<String, Value> shares);

  /**
   * Visits the keys of a span in order, and returns whether it got to the span's end. Only a spread
   * state is given a span with no first part.
   */
  boolean range(Listing listing, KeySpan span, KeyVisitor visitor);

  /** Visits a page of all keys, and returns where the next one starts, or null after the last. */
  @Nullable Cursor export(Listing listing, @Nullable Cursor cursor, KeyVisitor visitor);

  /** A key's shares as they are stored in every lane, committed or not. */
  List<StoredShare> inspect(Listing listing, String key);

  /**
   * Lists a page of the cells, of any lane, that may hold a trace of some keys.
   *
   * @param after where the page before ended, or null for the first
   */
  OrderedStore.Page traces(OrderedStore store, Doomed doomed, @Nullable ItemKey after);

  /** Takes every trace of some keys out of one lane's cells, which {@link #traces} has listed. */
  void erase(OwnCells own, List<Cell> cells, Doomed doomed);

  /** The keys of a state in one run. */
  interface Slots {
    /** For each key, the lane's share of it. A run opens a key once at most. */
    List<Slot> open(List<String> keys);

    /** Ends the run, and sets any cells that hold several keys. */
    default void finish() {}
  }

  /** Takes keys with their committed shares. */
  interface KeyVisitor {
    /** Returns whether to go on. */
    boolean visit(String key, List<Value> shares);
  }

  /**
   * The cell that holds a key's share in a lane, and what its value and previous value give the
   * key.
   */
  record StoredShare(Cell cell, @Nullable Value value, @Nullable Value prev) {
    /** For a cell that holds one key. */
    static StoredShare whole(Cell cell) {
      return new StoredShare(cell, cell.value(), cell.prev());
    }
  }
}
