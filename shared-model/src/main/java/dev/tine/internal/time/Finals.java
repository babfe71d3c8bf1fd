package dev.tine.internal.time;

import dev.tine.CombinerAggregator;
import dev.tine.Keyed;
import dev.tine.internal.flow.Arrivals;
import dev.tine.internal.flow.Node;
import dev.tine.internal.flow.Run;
import dev.tine.internal.plan.Agenda;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.Waiting;
import dev.tine.internal.state.StateSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** How a grouping's windows or sessions give their final results. */
public interface Finals<K, T> {
  /** A step, and what adds another for the tuples that are too late for it. */
  record Declared<R>(Node<R> results, Supplier<Node<R>> late) {}

  /**
   * Adds a step that keeps its input's tuples, and gives on what its agenda makes due.
   *
   * @param keep takes a run, and the combiner for that run
   */
  static <T, A, R, O> Node<O> step(
      Plan plan,
      List<StateSpec<?, ?, ?>> states,
      Agenda agenda,
      Node<?> input,
      CombinerAggregator<T, A, R> combiner,
      BiConsumer<Run, CombinerAggregator<T, A, R>> keep,
      Function<Agenda.Result, O> decoder) {
    return plan.timing()
        .add(
            "finalAggregate",
            new Waiting(states, List.of(agenda), 0, Optional.empty()),
            List.of(input),
            decoder,
            results ->
                Arrivals.telling(
                    combiner,
                    told ->
                        (run, out) -> {
                          keep.accept(run, told);
                          run.each(results, out);
                        }));
  }

  /** Adds the step to a plan. */
  <A, R> Declared<Keyed<K, R>> declare(
      Plan plan, String name, CombinerAggregator<? super T, A, R> combiner);
}
