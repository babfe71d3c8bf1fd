package dev.tine.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Value;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One lane's share of a state as of one txid: the files of a {@link FileList}, in memory. It never
 * changes.
 */
public final class Shares {
  private final List<SortedFile> files;

  /** Takes entries in the order of their keys. */
  interface EntryVisitor {
    /** Returns whether to go on. */
    boolean visit(SortedFile file, int entry);
  }

  /** Takes files, oldest first. */
  Shares(List<SortedFile> files) {
    this.files = files;
  }

  public @Nullable Value get(String key) {
    byte[] bytes = key.getBytes(UTF_8);
    for (int i = files.size() - 1; i >= 0; i--) {
      SortedFile file = files.get(i);
      int entry = file.lowerBound(bytes);
      if (entry < file.count() && file.compare(entry, bytes) == 0) {
        return file.value(entry);
      }
    }
    return null;
  }

  /**
   * Shows the keys from one on, in order and with their values, for as long as the visitor returns
   * true.
   */
  public void visit(String from, BiPredicate<String, Value> visitor) {
    merge(
        from,
        (file, entry) ->
            file.isRemoval(entry)
                || visitor.test(file.key(entry), requireNonNull(file.value(entry))));
  }

  List<SortedFile> files() {
    return files;
  }

  /** Shows the newest entry of each key from one on. */
  void merge(String from, EntryVisitor visitor) {
    byte[] first = from.getBytes(UTF_8);
    int[] next = files.stream().mapToInt(file -> file.lowerBound(first)).toArray();
    PriorityQueue<Integer> open =
        new PriorityQueue<>(
            (left, right) -> {
              int order = files.get(left).compare(next[left], files.get(right), next[right]);
              return order != 0 ? order : Integer.compare(right, left);
            });
    IntStream.range(0, next.length).filter(i -> next[i] < files.get(i).count()).forEach(open::add);
    SortedFile lastFile = null;
    int lastEntry = 0;
    while (!open.isEmpty()) {
      Integer least = open.remove();
      SortedFile file = files.get(least);
      int entry = next[least]++;
      if (lastFile == null || file.compare(entry, lastFile, lastEntry) != 0) {
        if (!visitor.visit(file, entry)) {
          return;
        }
        lastFile = file;
        lastEntry = entry;
      }
      if (next[least] < file.count()) {
        open.add(least);
      }
    }
  }
}
