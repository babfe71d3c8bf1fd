package dev.tine.internal.log;

import dev.tine.internal.runs.Keys;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.util.List;
import java.util.Optional;

/** What the log must be told about its key spaces, as of one txid. */
public interface Bases {
  /** Whether a space is in use. The changes of any other are dropped. */
  boolean knows(String space);

  /** How a space's values are folded, unless this build does not match its declaration. */
  Optional<Merger> merger(String space);

  /** The store of a space that has one of its own. It throws if this deploy lacks that. */
  FileStore files(String space);

  /** The spaces in use that have a store of their own, whether or not they have runs yet. */
  default List<String> boundSpaces() {
    return List.of();
  }

  /** The cells of a space that has them. It throws if this deploy lacks their store. */
  CellStore cells(String space);

  /** The keys that are being removed. No read shows them, and no txid adds to them. */
  List<Doom> dooms();

  default boolean isDoomed(String key) {
    for (Doom doom : dooms()) {
      if (doom.covers(key)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a space is being removed as a whole, or has been. */
  default boolean isCleared(String space) {
    return !knows(space) || isDoomed(Keys.of(space, ""));
  }

  /** Folds the values of one space. */
  interface Merger {
    /** Combines several values into one, or into as few as it can. It does not throw. */
    List<Value> merge(List<Value> values);

    /** The epoch second from which a key may be dropped, or {@link Item#NEVER}. */
    default long expires(String key) {
      return Item.NEVER;
    }
  }
}
