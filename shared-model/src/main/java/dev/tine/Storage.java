package dev.tine;

import dev.tine.internal.state.Placement;

/**
 * How a state is stored. Every kind counts each record exactly once. A state keeps its storage
 * until it is rebuilt from a history.
 *
 * <p>The three kinds of Trident give each key a <em>cell</em>: an item of its own in DynamoDB, or
 * in the store that the state is bound to, which is written on condition of its txid. That costs a
 * write for each key that a checkpoint changes, and their ranges and exports go key by key.
 */
public final class Storage {
  private final Placement placement;

  private Storage(Placement placement) {
    this.placement = placement;
  }

  /**
   * The default: sorted, immutable files. Its cost does not grow with the keys of a batch, and
   * every read of it, a long export included, is of one txid.
   */
  public static Storage runs() {
    return new Storage(Placement.RUNS);
  }

  /** Cells that hold a value and the one before it, each with its txid. */
  public static Storage opaque() {
    return new Storage(Placement.OPAQUE);
  }

  /** Cells that hold a value and its txid. A read that a checkpoint overtakes starts again. */
  public static Storage transactional() {
    return new Storage(Placement.TRANSACTIONAL);
  }

  /** Cells that hold a value alone, and are otherwise as {@link #transactional} ones are. */
  public static Storage nonTransactional() {
    return new Storage(Placement.NON_TRANSACTIONAL);
  }

  Placement placement() {
    return placement;
  }
}
