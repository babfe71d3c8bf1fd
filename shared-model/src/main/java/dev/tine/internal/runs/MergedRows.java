package dev.tine.internal.runs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Several sorted sources as one. A key's changes follow the order of the sources. */
public final class MergedRows implements Rows {
  private static final class Front implements Comparable<Front> {
    final Rows source;
    final int age;
    Row row;

    Front(Rows source, int age, Row row) {
      this.source = source;
      this.age = age;
      this.row = row;
    }

    @Override
    public int compareTo(Front other) {
      int order = other.row.key().compareTo(row.key());
      return order != 0 ? order : Integer.compare(other.age, age);
    }
  }

  /** In order, with the least last. */
  private final List<Front> fronts = new ArrayList<>();

  /** The sources of the last row. They move on only when another is asked for, as that may read. */
  private final List<Front> taken = new ArrayList<>();

  /** Takes the sources, oldest first. */
  public MergedRows(List<Rows> sources) {
    for (int i = 0; i < sources.size(); i++) {
      Row first = sources.get(i).next();
      if (first != null) {
        insert(new Front(sources.get(i), i, first));
      }
    }
  }

  @Override
  public @Nullable Row next() {
    for (Front front : taken) {
      Row row = front.source.next();
      if (row != null) {
        front.row = row;
        insert(front);
      }
    }
    taken.clear();
    if (fronts.isEmpty()) {
      return null;
    }
    Front first = fronts.get(fronts.size() - 1);
    do {
      taken.add(fronts.remove(fronts.size() - 1));
    } while (!fronts.isEmpty() && fronts.get(fronts.size() - 1).row.key().equals(first.row.key()));
    if (taken.size() == 1) {
      return first.row;
    }
    List<Change> changes = new ArrayList<>(taken.size());
    for (Front front : taken) {
      List<Change> some = front.row.changes();
      for (int i = 0; i < some.size(); i++) {
        changes.add(some.get(i));
      }
    }
    return new Row(first.row.key(), changes);
  }

  private void insert(Front front) {
    fronts.add(-Collections.binarySearch(fronts, front) - 1, front);
  }
}
