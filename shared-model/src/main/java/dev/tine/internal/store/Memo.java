package dev.tine.internal.store;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A pure function of immutable values that remembers some of its results, for any thread. An
 * argument has one slot, and takes it from whichever had it before.
 */
public final class Memo<K, V> implements Function<K, V> {
  private record Slot<K, V>(K argument, V result) {}

  private final AtomicReferenceArray<@Nullable Slot<K, V>> slots;
  private final int shift;
  private final Function<K, V> function;

  /** Takes the binary logarithm of the most results that it keeps. */
  public Memo(int bits, Function<K, V> function) {
    this.slots = new AtomicReferenceArray<>(1 << bits);
    this.shift = Integer.SIZE - bits;
    this.function = function;
  }

  @Override
  public V apply(K argument) {
    int index = (argument.hashCode() * 0x9E3779B9) >>> shift;
    Slot<K, V> slot = slots.get(index);
    if (slot == null || !slot.argument().equals(argument)) {
      slot = new Slot<>(argument, function.apply(argument));
      slots.set(index, slot);
    }
    return slot.result();
  }
}
