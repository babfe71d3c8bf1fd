package dev.tine.internal.runs;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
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
      int order = row.key().compareTo(other.row.key());
      return order != 0 ? order : Integer.compare(age, other.age);
    }
  }

  private final PriorityQueue<Front> fronts = new PriorityQueue<>();

  /** The sources of the last row. They move on only when another is asked for, as that may read. */
  private final List<Front> taken = new ArrayList<>();

  /** Takes the sources, oldest first. */
  public MergedRows(List<Rows> sources) {
    for (int i = 0; i < sources.size(); i++) {
      Row first = sources.get(i).next();
      if (first != null) {
        fronts.add(new Front(sources.get(i), i, first));
      }
    }
  }

  @Override
  public @Nullable Row next() {
    for (Front front : taken) {
      Row row = front.source.next();
      if (row != null) {
        front.row = row;
        fronts.add(front);
      }
    }
    taken.clear();
    Front first = fronts.poll();
    if (first == null) {
      return null;
    }
    taken.add(first);
    while (!fronts.isEmpty() && fronts.element().row.key().equals(first.row.key())) {
      taken.add(fronts.remove());
    }
    if (taken.size() == 1) {
      return first.row;
    }
    List<Change> changes = new ArrayList<>();
    for (Front front : taken) {
      changes.addAll(front.row.changes());
    }
    return new Row(first.row.key(), changes);
  }
}
