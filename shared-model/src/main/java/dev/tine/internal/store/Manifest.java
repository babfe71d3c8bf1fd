package dev.tine.internal.store;

import java.util.Map;

/**
 * What a topology has stored, so that a deploy that would misread it is refused.
 *
 * @param format the version of the stored format
 * @param lanes how many lanes have ever been used; they are numbered from 0
 * @param states by the stored name of each generation
 */
public record Manifest(
    ItemKey key, long version, int format, int lanes, Map<String, StateEntry> states, Orders orders)
    implements Item {

  /**
   * The format that tables start in. They keep it until a topology uses something that needs more.
   */
  public static final int FIRST_FORMAT = 1;

  /** The newest format that this release reads and writes. */
  public static final int NEWEST_FORMAT = 2;

  /** A manifest with no orders. */
  public Manifest(
      ItemKey key, long version, int format, int lanes, Map<String, StateEntry> states) {
    this(key, version, format, lanes, states, Orders.NONE);
  }

  /** Stands for the manifest of a topology that has stored nothing. */
  public static Manifest absent(ItemKey key) {
    return new Manifest(key, Store.Put.ABSENT, FIRST_FORMAT, 0, Map.of());
  }

  /**
   * A state's declaration.
   *
   * @param traits what may never change, such as its kind, aggregator, key and windows
   * @param codecs the name of each codec version that may have written a value
   */
  public record StateEntry(Map<String, String> traits, Map<Integer, String> codecs) {}
}
