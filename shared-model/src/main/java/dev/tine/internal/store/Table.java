package dev.tine.internal.store;

/** The two tables. They have one schema: two string keys and a time-to-live attribute. */
public enum Table {
  /** The log, the manifest, small runs and the cells of states. */
  STATE,
  /** The cells of event ids and idempotency keys. */
  RECEIPTS;

  public static final String PARTITION_KEY = "pk";
  public static final String SORT_KEY = "sk";

  /** The number that every write is conditional on: {@link Item#version()}. */
  public static final String VERSION = "ver";

  /** Epoch seconds after which the store may delete an item. */
  public static final String EXPIRES = "ttl";
}
