package dev.tine.internal.flow;

import dev.tine.Aggregator;
import dev.tine.Keyed;
import dev.tine.internal.aggregate.Extremes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The steps that touch no state. */
public final class Steps {
  private Steps() {}

  public static <T> Node.Operator<T> filter(Node<T> input, Predicate<? super T> keep) {
    return (run, out) ->
        run.each(
            input,
            tuple -> {
              if (keep.test(tuple)) {
                out.accept(tuple);
              }
            });
  }

  public static <T> Node.Operator<T> merge(Node<T> first, Node<? extends T> second) {
    return (run, out) -> {
      run.each(first, out);
      run.each(second, out::accept);
    };
  }

  public static <T, S, R> Node.Operator<R> aggregate(
      Node<T> input, Aggregator<? super T, S, R> aggregator) {
    return (run, out) -> {
      Group<T, S, R> group = new Group<>(aggregator);
      run.each(input, tuple -> group.add(run, tuple));
      group.complete().forEach(out);
    };
  }

  public static <K, T, S, R> Node.Operator<Keyed<K, R>> aggregateGroups(
      Grouping<K, T> grouping, Aggregator<? super T, S, R> aggregator) {
    return (run, out) -> {
      Map<K, Group<T, S, R>> groups = new LinkedHashMap<>();
      grouping.each(
          run,
          (key, tuple) -> {
            groups.computeIfAbsent(key, k -> new Group<>(aggregator)).add(run, tuple);
            run.states().allowLookups(groups.size());
          });
      groups.forEach(
          (key, group) -> group.complete().forEach(value -> out.accept(new Keyed<>(key, value))));
    };
  }

  public static <T> Node.Operator<T> firstN(Node<T> input, int n, Comparator<? super T> order) {
    if (n < 1) {
      throw new IllegalArgumentException("firstN keeps at least one tuple, not " + n + ".");
    }
    return (run, out) -> {
      Smallest<T> smallest = new Smallest<>(n, order);
      run.each(
          input,
          tuple -> {
            Extremes.comparable(tuple, order);
            together(run, () -> smallest.add(tuple));
          });
      smallest.inOrder().forEach(out);
    };
  }

  /** The least tuple that is not null; of equals the last, as in Trident. */
  public static <T> Node.Operator<T> least(Node<T> input, Comparator<? super T> order) {
    return (run, out) -> {
      List<T> least = new ArrayList<>(1);
      run.each(
          input,
          tuple -> {
            if (tuple == null) {
              return;
            }
            Extremes.comparable(tuple, order);
            together(
                run,
                () -> {
                  if (least.isEmpty() || order.compare(tuple, least.get(0)) <= 0) {
                    least.clear();
                    least.add(tuple);
                  }
                });
          });
      least.forEach(out);
    };
  }

  /**
   * Does work that involves the tuples of earlier records too. If it fails, the record in flight
   * may not be the culprit, so it is not blamed yet.
   */
  private static void together(Run run, Runnable work) {
    try {
      work.run();
    } catch (Throwable e) {
      throw run.collective(e);
    }
  }

  /** An aggregator at work. What it emits is held, since that belongs to no single record. */
  private static final class Group<T, S, R> {
    private final Aggregator<? super T, S, R> aggregator;
    private final S state;
    private final List<R> emitted = new ArrayList<>();

    Group(Aggregator<? super T, S, R> aggregator) {
      this.aggregator = aggregator;
      state = aggregator.init();
    }

    void add(Run run, T tuple) {
      together(run, () -> aggregator.aggregate(state, tuple, emitted::add));
    }

    List<R> complete() {
      aggregator.complete(state, emitted::add);
      return emitted;
    }
  }
}
