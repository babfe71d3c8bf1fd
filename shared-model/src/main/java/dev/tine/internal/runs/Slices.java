package dev.tine.internal.runs;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of one layer, a block at a time, read as they are asked for. */
@FunctionalInterface
interface Slices {
  Slices NONE = () -> null;

  /**
   * The rows of a block from one offset and before another.
   *
   * @param firstKey that of its first row. At the start of a block "" will do.
   * @param txid that of a segment, whose changes carry none; 0 for a run
   */
  @SuppressWarnings("ArrayRecordComponent") // Slices are never compared.
  record Slice(byte[] bytes, int from, int to, String firstKey, long txid) {}

  /** The next slice, or null after the last. */
  @Nullable Slice next();

  /** The slices of each file in turn. A file is opened only when the one before has ended. */
  static Slices concat(List<SortedFile> files, Function<SortedFile, Slices> open) {
    Iterator<SortedFile> left = files.iterator();
    return new Slices() {
      private Slices current = NONE;

      @Override
      public @Nullable Slice next() {
        Slice slice = current.next();
        while (slice == null && left.hasNext()) {
          current = open.apply(left.next());
          slice = current.next();
        }
        return slice;
      }
    };
  }
}
