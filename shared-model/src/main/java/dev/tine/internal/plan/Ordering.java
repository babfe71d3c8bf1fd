package dev.tine.internal.plan;

import dev.tine.internal.flow.Node;
import dev.tine.internal.state.StateSpec;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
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
    Deque<Node<?>> left = new ArrayDeque<>(node.inputs());
    Set<Node<?>> seen = new HashSet<>();
    while (!left.isEmpty()) {
      Node<?> step = left.pop();
      if (states.contains(step) || !(step.inputs().isEmpty() || FREE.contains(step.label()))) {
        return Optional.of(
            "It depends on the order or the batches of its records, through '%s'."
                .formatted(step.label()));
      }
      step.inputs().stream().filter(seen::add).forEach(left::push);
    }
    return Optional.empty();
  }
}
