package dev.tine.internal.store;

import org.jspecify.annotations.Nullable;

/** The address of an item. Neither string is empty. */
public record ItemKey(Table table, String partition, String sort) {
  /** The order of sort keys: by UTF-8 bytes, which is by code points. */
  public static int compare(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /**
   * This and {@link #hashCode} are written by hand. The JVM links a record's generated ones at
   * their first use, which slows a cold start.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ItemKey that
        && table == that.table
        && partition.equals(that.partition)
        && sort.equals(that.sort);
  }

  @Override
  public int hashCode() {
    return 31 * partition.hashCode() + sort.hashCode();
  }
}
