package dev.tine.internal.runs;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;

/**
 * A sorted file that has been stored.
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
   * @param halfExpired the epoch second by which half of it has expired, or {@link Item#NEVER}
   */
  public record Shape(int size, int indexAt, String first, String last, long halfExpired) {}

  public boolean overlaps(Span span) {
    return span.overlaps(shape.first(), shape.last());
  }

  public void write(ByteWriter out) {
    out.choice(Place.values(), place).number(stamp).number(id);
    out.number(shape.size()).number(shape.indexAt()).number(shape.halfExpired());
    Keys.write(shape.first(), out);
    Keys.write(shape.last(), out);
  }

  public static FileRef read(ByteReader in) {
    Place place = in.choice(Place.values());
    long stamp = in.number();
    long id = in.number();
    int size = in.count();
    int indexAt = in.count();
    long halfExpired = in.number();
    return new FileRef(
        place, stamp, id, new Shape(size, indexAt, Keys.read(in), Keys.read(in), halfExpired));
  }
}
