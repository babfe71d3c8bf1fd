package dev.tine.internal.store;

/** Something stored. {@link ItemFormat} gives its attributes. */
public sealed interface Item permits Manifest, Head, IntentPart, Cell, Receipt, LaneQueue, Hold {
  /** The value of an expiry time for an item that stays. */
  long NEVER = 0;

  ItemKey key();

  /** Positive, and raised by every write that changes the item. */
  long version();
}
