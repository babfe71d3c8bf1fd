package dev.tine.internal.plan;

import dev.tine.internal.flow.Node;
import dev.tine.internal.state.StateSpec;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells whether a state's values follow from its records alone, in any order and any batches. */
final class Ordering {
  /** The steps whose result for a tuple does not depend on the other tuples of its stream. */
  private static final Set<String> FREE =
      Set.of("each", "map", "filter", "filterNull", "peek", "merge", "lookup");

  private Ordering() {}

  /** Why they do not, if they do not. */
  static Optional<String> of(StateSpec<?, ?, ?> state, Node<?> node, Collection<Node<?>> states) {
    if (state.isInOrder()) {
      return Optional.of("It depends on the order of its records.");
    }
    return stepThatSeesOneBatch(node, states)
        .map(
            step ->
                "It depends on the order or the batches of its records, through '%s'."
                    .formatted(step.label()));
  }

  /** The nearest step before a state whose results depend on where batches are cut. */
  static Optional<Node<?>> stepThatSeesOneBatch(
      Node<?> node, Collection<? extends Node<?>> states) {
    return stepsBefore(node).stream()
        .filter(
            step ->
                states.contains(step) || !(step.inputs().isEmpty() || FREE.contains(step.label())))
        .findFirst();
  }

  /** All that leads to a step, nearest first. */
  static Set<Node<?>> stepsBefore(Node<?> node) {
    Set<Node<?>> seen = new LinkedHashSet<>();
    for (Deque<Node<?>> left = new ArrayDeque<>(List.of(node)); !left.isEmpty(); ) {
      left.pop().inputs().stream().filter(seen::add).forEach(left::add);
    }
    return seen;
  }
}
