package dev.tine.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * How far a shard, a message, a request or an event id has been applied.
 *
 * @param position how far, once {@code owner} has committed; null for not at all
 * @param prev the position that undo goes back to
 * @param owner the attempt that wrote the position; null if the position is known to be committed
 * @param expires epoch seconds, or {@link Item#NEVER}
 */
public record Receipt(
    ItemKey key,
    long version,
    @Nullable Position position,
    @Nullable Position prev,
    @Nullable Owner owner,
    long expires)
    implements Item {

  /** Stands for a receipt that is not stored. */
  public static Receipt absent(ItemKey key) {
    return new Receipt(key, Store.Put.ABSENT, null, null, null, NEVER);
  }

  /**
   * The last record covered.
   *
   * @param mark a sequence number, or a digest of a request's body or an event's content
   * @param index the record's place within an aggregate or a body, from 0
   * @param arrived the greatest arrival time covered, in epoch milliseconds
   */
  public record Position(String mark, int index, long arrived) {
    /**
     * What a mark starts with that is a list of event ids. Its index is 1 once the list is closed.
     */
    public static final String LIST = "[";

    public boolean isList() {
      return mark.startsWith(LIST);
    }
  }

  /** An attempt, by its lane, its txid and the epoch at which it published. */
  public record Owner(int lane, long txid, long epoch) {}
}
