package dev.tine.internal.files;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Keys as numbers of eight bytes at a time. Comparing keys byte by byte would be most of what a
 * batch costs. No key holds a zero byte, so zeros can stand for the bytes past its end.
 */
final class KeyBytes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private KeyBytes() {}

  /** The first eight of these bytes. Compared without a sign, such numbers sort as keys do. */
  static long prefix(byte[] bytes, int from, int to) {
    int length = Math.min(Long.BYTES, to - from);
    if (length <= 0) {
      return 0;
    }
    if (from + Long.BYTES <= bytes.length) {
      return (long) LONGS.get(bytes, from) & (-1L << (Byte.SIZE * (Long.BYTES - length)));
    }
    long prefix = 0;
    for (int i = 0; i < length; i++) {
      prefix |= (bytes[from + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return prefix;
  }

  /** Nothing stored depends on it. */
  static int hash(byte[] bytes, int from, int to) {
    long hash = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      hash ^= prefix(bytes, at, to);
      hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
    }
    return (int) (((hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32);
  }

  /** The indexes of the entries, in the order of their keys, which must differ. */
  static int[] order(List<Entry> entries) {
    int[] order = new int[entries.size()];
    Arrays.setAll(order, index -> index);
    sort(entries, order, 0, order.length, 0);
    return order;
  }

  /**
   * Sorts keys that agree in their first {@code depth} bytes. Each is a number, with its next bytes
   * above its place, and those that still agree are sorted by the bytes after.
   */
  private static void sort(List<Entry> entries, int[] order, int from, int to, int depth) {
    int placeBytes = (Integer.SIZE - Integer.numberOfLeadingZeros(to - from) + 7) / Byte.SIZE;
    long place = (1L << (Byte.SIZE * placeBytes)) - 1;
    int[] unsorted = Arrays.copyOfRange(order, from, to);
    long[] numbers = new long[unsorted.length];
    for (int i = 0; i < numbers.length; i++) {
      byte[] key = entries.get(unsorted[i]).key();
      numbers[i] = ((prefix(key, depth, key.length) ^ Long.MIN_VALUE) & ~place) | i;
    }
    Arrays.sort(numbers);
    int run = 0;
    for (int i = 0; i < numbers.length; i++) {
      order[from + i] = unsorted[(int) (numbers[i] & place)];
      if (i + 1 == numbers.length || ((numbers[i] ^ numbers[i + 1]) & ~place) != 0) {
        if (i > run) {
          if (entries.get(order[from + i]).key().length < depth) {
            throw new IllegalStateException("A txid has the same key twice.");
          }
          sort(entries, order, from + run, from + i + 1, depth + Long.BYTES - placeBytes);
        }
        run = i + 1;
      }
    }
  }
}
