package dev.tine.internal.runs;

import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A key with some of its changes, oldest first. */
public record Row(String key, List<Change> changes) {
  /** This row with only the changes that pass a test. */
  public Row keeping(Predicate<Change> kept) {
    List<Change> some = new ArrayList<>(changes.size());
    for (Change change : changes) {
      if (kept.test(change)) {
        some.add(change);
      }
    }
    return new Row(key, some);
  }

  /** The changes that still have an effect: the last put or delete, and all after it. */
  public List<Change> inEffect() {
    int from = changes.size() - 1;
    while (from > 0 && changes.get(from).kind() == Change.Kind.MERGE) {
      from--;
    }
    return from <= 0 ? changes : changes.subList(from, changes.size());
  }

  /** The values that together make the key's value. There are none if it has no value. */
  public List<Value> values() {
    List<Value> values = new ArrayList<>(changes.size());
    for (Change change : inEffect()) {
      Value value = change.value();
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  /** The last change. The row must have one. */
  public Change last() {
    return changes.get(changes.size() - 1);
  }
}
