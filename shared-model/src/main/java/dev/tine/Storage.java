package dev.tine;

import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.Placement;

/** How a state is stored. A state keeps its storage until it is rebuilt from a history. */
public final class Storage {
  private final Placement placement;

  private Storage(Placement placement) {
    this.placement = placement;
  }

  /**
   * The default. A value is stored with the one before it, so that a failed batch can be undone.
   * Exactly once from opaque and transactional sources, and a query sees whole txids only.
   */
  public static Storage opaque() {
    return new Storage(new Placement.PerKey(Guarantee.OPAQUE));
  }

  /**
   * Opaque, with many keys to an item, which takes fewer writes when a batch touches a good share
   * of all keys. It stays exact at any size: keys that do not fit get items of their own.
   *
   * @param expectedKeys about how many keys the state will have
   */
  public static Storage packed(int expectedKeys) {
    return new Storage(Placement.InBuckets.forKeys(expectedKeys));
  }

  /**
   * Opaque, with the keys dealt out over a fixed number of partitions, whatever their first part.
   * Use it where many keys share a first part, since DynamoDB takes 1,000 writes a second on one
   * partition key, or to list or rank keys with no prefix. Every range reads all the partitions.
   *
   * @param partitions from 1 to 64
   */
  public static Storage spread(int partitions) {
    return new Storage(new Placement.Spread(partitions, false));
  }

  /**
   * Like {@link #spread}, but where the state is stored as {@link #opaque} already, it stays so and
   * the deploy is not refused. Its ranges then still need a prefix.
   */
  public static Storage spreadIfNew(int partitions) {
    return new Storage(new Placement.Spread(partitions, true));
  }

  /**
   * A value is stored with its txid alone. Exactly once, but only from {@link Source#transactional}
   * sources, and a query can see part of a batch.
   */
  public static Storage transactional() {
    return new Storage(new Placement.PerKey(Guarantee.TRANSACTIONAL));
  }

  /** A failed batch is not undone, so a record counts <em>at least</em> once. */
  public static Storage nonTransactional() {
    return new Storage(new Placement.PerKey(Guarantee.NON_TRANSACTIONAL));
  }

  Placement placement() {
    return placement;
  }
}
