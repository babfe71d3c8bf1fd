package dev.tine.internal.files;

import java.util.List;

/**
 * Goes through the entries of several files in the order of their keys. Of entries with one key,
 * that of the newest file comes first.
 */
final class Tournament {
  private final SortedFile[] files;

  /** By file, its next entry and the {@linkplain KeyBytes#prefix prefix} of that entry's key. */
  private final int[] next;

  private final long[] prefixes;

  /**
   * A binary tree with the files as its leaves. Each node holds the file that is first under it.
   */
  private final int[] winners;

  /** Takes at least one file, oldest first, and starts at a key. */
  Tournament(List<SortedFile> inputs, byte[] from) {
    files = inputs.toArray(SortedFile[]::new);
    next = new int[files.length];
    prefixes = new long[files.length];
    winners = new int[2 * files.length];
    for (int file = 0; file < files.length; file++) {
      moveTo(file, files[file].lowerBound(from));
      winners[files.length + file] = file;
    }
    for (int node = files.length - 1; node > 0; node--) {
      play(node);
    }
  }

  boolean hasEntry() {
    return !hasEnded(winners[1]);
  }

  SortedFile file() {
    return files[winners[1]];
  }

  int entry() {
    return next[winners[1]];
  }

  /** Goes on to the next key, past the older entries of this one. */
  void nextKey() {
    SortedFile file = file();
    int entry = entry();
    long prefix = prefixes[winners[1]];
    do {
      int winner = winners[1];
      moveTo(winner, next[winner] + 1);
      for (int node = (files.length + winner) / 2; node > 0; node /= 2) {
        play(node);
      }
    } while (prefixes[winners[1]] == prefix
        && hasEntry()
        && file.compare(entry, file(), entry()) == 0);
  }

  private void moveTo(int file, int entry) {
    next[file] = entry;
    // No UTF-8 has a byte of all ones, so a file that has ended comes last.
    prefixes[file] = hasEnded(file) ? -1 : files[file].prefix(entry);
  }

  private boolean hasEnded(int file) {
    return next[file] == files[file].count();
  }

  private void play(int node) {
    int left = winners[2 * node];
    int right = winners[2 * node + 1];
    if (prefixes[left] != prefixes[right]) {
      winners[node] =
          prefixes[left] + Long.MIN_VALUE < prefixes[right] + Long.MIN_VALUE ? left : right;
    } else {
      int order = hasEnded(left) ? 0 : files[left].compare(next[left], files[right], next[right]);
      winners[node] = order == 0 ? Math.max(left, right) : order < 0 ? left : right;
    }
  }
}
