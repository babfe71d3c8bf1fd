package dev.tine.internal.state;

import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;

/**
 * Where the lanes' cells of one key, or of one bucket, lie.
 *
 * @param stem the sort key up to the lane, which is its last two digits
 */
public record CellAddress(String partition, String stem) {
  private static final int LANE_DIGITS = 2;

  public static CellAddress of(ItemKey cell) {
    return new CellAddress(
        cell.partition(), cell.sort().substring(0, cell.sort().length() - LANE_DIGITS));
  }

  public static int laneOf(ItemKey cell) {
    String sort = cell.sort();
    return Integer.parseInt(sort, sort.length() - LANE_DIGITS, sort.length(), 10);
  }

  public ItemKey in(int lane) {
    return new ItemKey(Table.STATE, partition, stem + (char) ('0' + lane / 10) + lane % 10);
  }

  /** A key above the cells of every lane here, and below all that follows them. */
  public ItemKey end() {
    return new ItemKey(Table.STATE, partition, stem + "~");
  }
}
