package dev.tine.internal.layout;

import dev.tine.internal.commit.Attachment;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.state.CellAddress;
import java.util.List;
import java.util.function.IntToLongFunction;

/** The cells of the lane that a batch is computed on. */
public interface OwnCells {
  /**
   * A slot for the cell at each address. Setting a slot adds the cell to the batch's write set.
   *
   * @param expires by index, the epoch second after which the store may delete the cell
   */
  List<Slot> slots(CellKind kind, List<CellAddress> addresses, IntToLongFunction expires);

  /** Adds a change that erases to the write set. */
  void erase(Change change);

  LaneView lane();

  /** Epoch milliseconds, fixed for the run. */
  long now();

  /** Adds data that the cells refer to to the write set. */
  void attach(Attachment attachment);
}
