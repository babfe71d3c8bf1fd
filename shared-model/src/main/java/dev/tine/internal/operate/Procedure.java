package dev.tine.internal.operate;

import dev.tine.internal.Signal;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.ledger.Amendment;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.store.Operation;
import java.util.List;

/** What one kind of operation does. A {@link Runner} takes it through its steps. */
interface Procedure {
  Operation.Kind kind();

  /** Whether a stored operation of this kind is the one that is being asked for. */
  boolean isSame(Operation operation);

  /**
   * Throws if the operation cannot be done, and otherwise returns it at its start.
   *
   * @param amendment has orders with a new version, which is the operation's id
   */
  Operation begin(Heads heads, Amendment amendment);

  /**
   * Does a bounded piece of work, and returns the operation after it. Every lane has reached the
   * orders in {@code heads}. The step may be done again, and by others at the same time.
   *
   * @param amendment takes any other change to the manifest
   */
  Operation step(Heads heads, Operation operation, Amendment amendment);

  /** Is asked when the operation is held up, and returns whether it has removed a cause. */
  default boolean clearTheWay() {
    return false;
  }

  /** Returns the differences that the last step has found. */
  default List<Progress.Difference> differences() {
    return List.of();
  }

  /** [one-operation-at-a-time] Ends a txid of a step that others have got past. */
  static void requireCurrent(LaneView lane, Operation operation) {
    if (lane.orders()
        .running()
        .filter(now -> now.id() == operation.id() && now.phase() == operation.phase())
        .isEmpty()) {
      throw new Overtaken();
    }
  }

  /** The operation has moved on since a step began. */
  final class Overtaken extends Signal {
    private static final long serialVersionUID = 1L;

    Overtaken() {
      super("The operation has moved on.", null);
    }
  }
}
