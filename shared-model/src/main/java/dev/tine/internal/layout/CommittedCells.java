package dev.tine.internal.layout;

import dev.tine.internal.state.CellAddress;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Value;
import java.util.Collection;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Cells as one query sees them: each lane's as of one committed txid. */
public interface CommittedCells {
  /** Reads the cells that are wanted of each lane, in as few round trips as it can. */
  void load(CellKind kind, IntFunction<Collection<CellAddress>> wanted);

  /** How many lanes there are. */
  int lanes();

  /** The value of a cell that has been loaded. It is null for one that has not. */
  @Nullable Value value(int lane, CellAddress address);

  /** The store, for a read that is not part of the view. */
  Store store();

  /**
   * Says that a lane's cells refer to data that later txids have replaced, and returns what to
   * throw to start again.
   */
  RuntimeException overtaken(int lane);
}
