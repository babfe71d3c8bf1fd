package dev.tine.internal.runs;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rows in the order of their keys, read as they are asked for. */
@FunctionalInterface
public interface Rows {
  Rows NONE = () -> null;

  /** The next row, or null after the last. */
  @Nullable Row next();

  /** These rows, each as a function changes it, without those that are left with no change. */
  default Rows map(UnaryOperator<Row> change) {
    return () -> {
      for (Row row = next(); row != null; row = next()) {
        Row changed = change.apply(row);
        if (!changed.changes().isEmpty()) {
          return changed;
        }
      }
      return null;
    };
  }

  default Rows filter(Predicate<Row> kept) {
    return map(row -> kept.test(row) ? row : new Row(row.key(), List.of()));
  }

  /** Shows the rows for as long as the visitor says true. */
  default void visit(Predicate<Row> visitor) {
    Row row = next();
    while (row != null && visitor.test(row)) {
      row = next();
    }
  }

  /** The next rows, up to a number. Fewer mean that there are no more. */
  default List<Row> take(int most) {
    List<Row> rows = new ArrayList<>();
    while (rows.size() < most) {
      Row row = next();
      if (row == null) {
        break;
      }
      rows.add(row);
    }
    return rows;
  }

  /** The rows of each source in turn. A source is opened only when the one before has ended. */
  static <T> Rows concat(List<T> sources, Function<T, Rows> open) {
    Iterator<T> left = sources.iterator();
    return new Rows() {
      private Rows current = NONE;

      @Override
      public @Nullable Row next() {
        Row row = current.next();
        while (row == null && left.hasNext()) {
          current = open.apply(left.next());
          row = current.next();
        }
        return row;
      }
    };
  }
}
