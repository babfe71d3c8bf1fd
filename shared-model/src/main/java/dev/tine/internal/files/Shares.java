package dev.tine.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Value;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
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
   * Gives entries their values, and shows each value as it is found. This is many times faster than
   * {@link #get}, but it indexes the files, which only a writer does often enough to gain from.
   */
  public void fill(List<Entry> entries, Consumer<@Nullable Value> found) {
    Entry[] left = entries.toArray(Entry[]::new);
    int[] hashes = new int[left.length];
    for (int i = 0; i < left.length; i++) {
      hashes[i] = KeyBytes.hash(left[i].key(), 0, left[i].key().length);
    }
    int count = left.length;
    for (int newest = files.size() - 1; newest >= 0 && count > 0; newest--) {
      SortedFile file = files.get(newest);
      KeyIndex index = file.index();
      int missing = 0;
      for (int i = 0; i < count; i++) {
        int entry = index.find(left[i].key(), hashes[i]);
        if (entry < 0) {
          left[missing] = left[i];
          hashes[missing++] = hashes[i];
        } else {
          left[i].set(file.value(entry));
          found.accept(left[i].value());
        }
      }
      count = missing;
    }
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
    if (!files.isEmpty()) {
      Tournament entries = new Tournament(files, from.getBytes(UTF_8));
      while (entries.hasEntry() && visitor.visit(entries.file(), entries.entry())) {
        entries.nextKey();
      }
    }
  }
}
