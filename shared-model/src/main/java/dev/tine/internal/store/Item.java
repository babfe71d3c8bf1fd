package dev.tine.internal.store;

/**
 * Something stored.
 *
 * @param version positive. Every write is conditional on it.
 */
public record Item(ItemKey key, long version, Attributes attributes) {
  /** The expiry time of something that stays. */
  public static final long NEVER = 0;

  /** The epoch second after which the store may delete the item, or {@link #NEVER}. */
  public long expires() {
    return attributes.number(Table.EXPIRES);
  }
}
