package dev.tine.internal.store;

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
}
