package dev.tine.internal.runs;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Item;

/**
 * A sorted file that has been stored, or a list of such files or of lists.
 *
 * @param stamp the last txid that its writer had seen. Clean-up goes by it.
 * @param id random, so that no two files share a name
 */
public record FileRef(Place place, long stamp, long id, Shape shape) {
  /** Where a file lies. Their order is stored. */
  public enum Place {
    /** Within an entry of the log. */
    INLINE,
    /** In an item of its own. */
    TABLE,
    BUCKET,
    /** In the store that its state is bound to. */
    BOUND
  }

  /**
   * What a reader knows of a file without opening it.
   *
   * @param halfExpired the epoch second by which half of it has expired, or {@link Item#NEVER}. For
   *     a list it is the earliest of its files'.
   * @param height 0 for a file of rows, and for a list one more than that of its highest file
   * @param bytes the size of the files of rows that it is or has under it
   */
  public record Shape(
      int size, int indexAt, String first, String last, long halfExpired, int height, long bytes) {}

  public boolean isList() {
    return shape.height() > 0;
  }

  /** Stands for this file alone, where a list would stand for all under it too. */
  public FileRef alone() {
    return isList()
        ? new FileRef(
            place,
            stamp,
            id,
            new Shape(shape.size(), shape.size(), "", "", Item.NEVER, 0, shape.size()))
        : this;
  }

  public boolean overlaps(Span span) {
    return span.overlaps(shape.first(), shape.last());
  }

  public void write(ByteWriter out) {
    out.choice(Place.values(), place).number(stamp).number(id);
    out.number(shape.size()).number(shape.indexAt()).number(shape.halfExpired());
    Keys.write(shape.first(), out);
    Keys.write(shape.last(), out);
    if (isList()) {
      out.number(shape.height()).number(shape.bytes());
    }
  }

  public static FileRef read(ByteReader in) {
    Place place = in.choice(Place.values());
    long stamp = in.number();
    long id = in.number();
    int size = in.count();
    int indexAt = in.count();
    long halfExpired = in.number();
    String first = Keys.read(in);
    String last = Keys.read(in);
    // A list is all index.
    boolean isList = indexAt == 0;
    return new FileRef(
        place,
        stamp,
        id,
        new Shape(
            size,
            indexAt,
            first,
            last,
            halfExpired,
            isList ? in.count() : 0,
            isList ? in.number() : size));
  }
}
