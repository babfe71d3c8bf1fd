package dev.tine.internal.store;

/** A piece of an intent that is too large for its head. It is written once and never changed. */
public record IntentPart(ItemKey key, Bytes bytes) implements Item {
  @Override
  public long version() {
    return 1;
  }
}
