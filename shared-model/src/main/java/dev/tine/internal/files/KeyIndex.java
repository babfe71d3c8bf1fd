package dev.tine.internal.files;

/** A hash table of the entries of one file, which takes eight bytes for each. */
final class KeyIndex {
  private final SortedFile file;

  /**
   * Each is 0, or an entry's number plus one, under as many bits of its hash as there is room for.
   */
  private final int[] slots;

  private final int entryMask;
  private final int entryBits;

  KeyIndex(SortedFile file) {
    this.file = file;
    this.slots = new int[2 * file.count() + 1];
    this.entryBits = Integer.SIZE - Integer.numberOfLeadingZeros(file.count());
    this.entryMask = (1 << entryBits) - 1;
    for (int entry = 0; entry < file.count(); entry++) {
      int hash = file.hash(entry);
      int slot = first(hash);
      while (slots[slot] != 0) {
        slot = next(slot);
      }
      slots[slot] = (hash << entryBits) | (entry + 1);
    }
  }

  /** The entry of a key with this {@linkplain KeyBytes#hash hash}, or -1 if there is none. */
  int find(byte[] key, int hash) {
    for (int slot = first(hash); slots[slot] != 0; slot = next(slot)) {
      int entry = (slots[slot] & entryMask) - 1;
      if ((slots[slot] & ~entryMask) == hash << entryBits && file.compare(entry, key) == 0) {
        return entry;
      }
    }
    return -1;
  }

  private int first(int hash) {
    return (int) ((Integer.toUnsignedLong(hash) * slots.length) >>> Integer.SIZE);
  }

  private int next(int slot) {
    return slot + 1 == slots.length ? 0 : slot + 1;
  }
}
