package dev.tine;

import dev.tine.internal.flow.Node;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;

/**
 * A stored map that a stream keeps up to date. Read it with {@link Stream#stateQuery(State)}, or
 * over HTTP by its name.
 *
 * @param <K> the type of a key
 * @param <V> the type of a value, as a query sees it
 */
public final class State<K, V> {
  /** The only key of a state that aggregates a stream without grouping it. */
  public static final String GLOBAL = "global";

  private final Plan plan;
  final StateSpec<K, ?, V> spec;
  final Node<Keyed<K, V>> node;

  State(Plan plan, StateSpec<K, ?, V> spec, Node<Keyed<K, V>> node) {
    this.plan = plan;
    this.spec = spec;
    this.node = node;
  }

  /** The name under which it is stored. */
  public String name() {
    return spec.name();
  }

  /**
   * The new value of each key that a batch writes. It flows before the batch commits, so only a
   * further state sees it exactly once. The topology runs on one lane.
   */
  public Stream<Keyed<K, V>> newValuesStream() {
    plan.emitNewValues(spec);
    return new Stream<>(plan, node);
  }
}
