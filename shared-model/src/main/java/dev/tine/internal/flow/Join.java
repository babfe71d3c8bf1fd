package dev.tine.internal.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** A hash join within one batch. Keys match by equals, so a null key matches a null key. */
public record Join<T, U, K, R>(
    Node<T> left,
    Node<U> right,
    Function<? super T, ? extends K> leftKey,
    Function<? super U, ? extends K> rightKey,
    BiFunction<? super T, ? super U, ? extends R> pair,
    boolean keepLeft,
    boolean keepRight)
    implements Node.Operator<R> {

  @Override
  public void run(Run run, Consumer<R> out) {
    Map<K, List<T>> lefts = index(run, left, leftKey);
    Map<K, List<U>> rights = index(run, right, rightKey);
    List<U> noRight = keepLeft ? Collections.singletonList(null) : List.of();
    List<T> noLeft = keepRight ? Collections.singletonList(null) : List.of();
    lefts.forEach((key, tuples) -> cross(run, tuples, rights.getOrDefault(key, noRight), out));
    rights.forEach(
        (key, tuples) -> cross(run, lefts.containsKey(key) ? List.of() : noLeft, tuples, out));
  }

  private void cross(Run run, List<T> lefts, List<U> rights, Consumer<R> out) {
    for (T first : lefts) {
      run.states().tick();
      for (U second : rights) {
        out.accept(pair.apply(first, second));
      }
    }
  }

  private static <K, V> Map<K, List<V>> index(
      Run run, Node<V> side, Function<? super V, ? extends K> key) {
    Map<K, List<V>> index = new LinkedHashMap<>();
    int[] held = {0};
    run.each(
        side,
        tuple -> {
          run.states().allowLookups(++held[0]);
          index.computeIfAbsent(key.apply(tuple), k -> new ArrayList<>()).add(tuple);
        });
    return index;
  }
}
