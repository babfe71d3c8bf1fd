package dev.tine.internal.flow;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A step of a topology, and the stream that comes out of it. */
public final class Node<T> {
  /** Computes a step's tuples for one batch, drawing on its inputs through the run. */
  public interface Operator<T> {
    void run(Run run, Consumer<T> out);
  }

  private final String label;
  private final Operator<T> operator;
  private final Set<Node<?>> roots;
  private final List<Node<?>> inputs;
  private int consumers;

  Node(String label, List<Node<?>> inputs, Operator<T> operator) {
    this.label = label;
    this.operator = operator;
    this.inputs = inputs;
    roots = rootsOf(inputs);
    if (inputs.isEmpty()) {
      roots.add(this);
    }
    inputs.forEach(input -> input.consumers++);
  }

  public static Set<Node<?>> rootsOf(List<Node<?>> nodes) {
    Set<Node<?>> all = new LinkedHashSet<>();
    nodes.forEach(node -> all.addAll(node.roots));
    return all;
  }

  public String label() {
    return label;
  }

  /** The streams, or the DRPC function, whose batches reach this step. */
  public Set<Node<?>> roots() {
    return roots;
  }

  public List<String> rootLabels() {
    return roots.stream().map(Node::label).toList();
  }

  public List<Node<?>> inputs() {
    return inputs;
  }

  public int consumers() {
    return consumers;
  }

  public boolean isJoin() {
    return operator instanceof Join<?, ?, ?, ?>;
  }

  Operator<T> operator() {
    return operator;
  }
}
