package dev.tine.internal.state;

import dev.tine.internal.Limits;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;

/**
 * Where the lanes' cells of one key, or of one bucket, lie.
 *
 * @param stem the sort key up to the lane, which is its last two digits
 */
public record CellAddress(String partition, String stem) {
  private static final int LANE_DIGITS = 2;

  /**
   * The sort keys, by lane, of keys that have only one part. They are the same for all such keys,
   * so one string serves them all and saves memory.
   */
  private static final String[] ONE_PART_SORT_KEYS = new String[Limits.LANES];

  static {
    for (int lane = 0; lane < Limits.LANES; lane++) {
      ONE_PART_SORT_KEYS[lane] = sort(Addresses.FIRST_KEY, lane);
    }
  }

  public static CellAddress of(ItemKey cell) {
    return new CellAddress(
        cell.partition(), cell.sort().substring(0, cell.sort().length() - LANE_DIGITS));
  }

  public static int laneOf(ItemKey cell) {
    String sort = cell.sort();
    return Integer.parseInt(sort, sort.length() - LANE_DIGITS, sort.length(), 10);
  }

  public ItemKey in(int lane) {
    boolean shared = stem.equals(Addresses.FIRST_KEY) && lane < ONE_PART_SORT_KEYS.length;
    return new ItemKey(
        Table.STATE, partition, shared ? ONE_PART_SORT_KEYS[lane] : sort(stem, lane));
  }

  /** A key above the cells of every lane here, and below all that follows them. */
  public ItemKey end() {
    return new ItemKey(Table.STATE, partition, stem + "~");
  }

  private static String sort(String stem, int lane) {
    return stem + (char) ('0' + lane / 10) + lane % 10;
  }
}
