package dev.tine.internal.keys;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The first parts of a key and its next one, to find it by in a hash map. */
final class Compound implements Comparable<Compound> {
  private final Object first;
  private final Object next;
  private final int hash;

  Compound(Object first, Object next, int hashOfNext) {
    this.first = first;
    this.next = next;
    this.hash = first.hashCode() * 0x9E3779B9 + hashOfNext;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Compound that
        && Objects.equals(next, that.next)
        && Objects.equals(first, that.first);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** With an order, a map stays quick even if a sender has chosen keys whose hashes collide. */
  @Override
  public int compareTo(Compound other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return first + "\n" + next;
  }
}
