package dev.tine.internal.runs;

import java.util.Arrays;

/**
 * Sorts keys as longs that each hold a few bytes of a key and its index, and then the ties by their
 * next bytes. That is several times as quick as comparing texts that start alike.
 */
final class KeyOrder {
  private static final int DIGIT_BITS = 9;

  /** From so many keys on, a radix sort is quicker than comparing. */
  private static final int MANY = 512;

  private final PackedKeys keys;
  private final long[] order;
  private final int indexBits;
  private final int digits;

  private KeyOrder(PackedKeys keys) {
    this.keys = keys;
    this.order = new long[keys.size()];
    this.indexBits = Integer.SIZE - Integer.numberOfLeadingZeros(keys.size());
    this.digits = (Long.SIZE - 1 - indexBits) / DIGIT_BITS;
    Arrays.setAll(order, index -> index);
  }

  /** The indexes of the keys, in the order of those. Equal keys keep theirs. */
  static int[] of(PackedKeys keys) {
    KeyOrder sorter = new KeyOrder(keys);
    sorter.sort(0, keys.size(), 0);
    int[] indexes = new int[keys.size()];
    Arrays.setAll(indexes, sorter::indexAt);
    return indexes;
  }

  /** Sorts a range of keys whose first bytes are known to be alike. */
  private void sort(int from, int to, int alike) {
    if (to - from < 2) {
      return;
    }
    int shared = Integer.MAX_VALUE;
    for (int i = from + 1; i < to && shared > 0; i++) {
      shared = Math.min(shared, keys.shared(indexAt(from), indexAt(i), alike));
    }
    int depth = alike + shared;
    for (int i = from; i < to; i++) {
      int index = indexAt(i);
      long next = 0;
      for (int place = depth; place < depth + digits; place++) {
        next = next << DIGIT_BITS | keys.digit(index, place);
      }
      order[i] = next << indexBits | index;
    }
    if (to - from < MANY) {
      Arrays.sort(order, from, to);
    } else {
      sortByDigits(from, to);
    }
    for (int start = from, end = from; start < to; start = end) {
      long tie = order[start] >>> indexBits;
      while (end < to && order[end] >>> indexBits == tie) {
        end++;
      }
      boolean haveEnded = tie % (1 << DIGIT_BITS) == 0;
      if (!haveEnded) {
        sort(start, end, depth + digits);
      }
    }
  }

  /** A stable radix sort, from the last digit to the first. */
  private void sortByDigits(int from, int to) {
    long[] unsorted = Arrays.copyOfRange(order, from, to);
    long[] sorted = new long[unsorted.length];
    int mask = (1 << DIGIT_BITS) - 1;
    for (int digit = 0; digit < digits; digit++) {
      int shift = indexBits + digit * DIGIT_BITS;
      int[] places = new int[mask + 2];
      for (long key : unsorted) {
        places[((int) (key >>> shift) & mask) + 1]++;
      }
      for (int value = 0; value < mask; value++) {
        places[value + 1] += places[value];
      }
      for (long key : unsorted) {
        sorted[places[(int) (key >>> shift) & mask]++] = key;
      }
      long[] free = unsorted;
      unsorted = sorted;
      sorted = free;
    }
    System.arraycopy(unsorted, 0, order, from, unsorted.length);
  }

  private int indexAt(int position) {
    return (int) (order[position] & ((1L << indexBits) - 1));
  }
}
