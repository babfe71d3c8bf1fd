package dev.tine;

import java.util.function.Consumer;

/**
 * The general aggregator: it sees the tuples of one batch, or of one group in it, and emits any
 * number of results. It cannot be persistent.
 *
 * <p>This one emits each distinct word of a batch once:
 *
 * <pre>{@code
 * class Distinct implements Aggregator<String, Set<String>, String> {
 *   public Set<String> init() {
 *     return new TreeSet<>();
 *   }
 *
 *   public void aggregate(Set<String> seen, String word, Consumer<? super String> out) {
 *     seen.add(word);
 *   }
 *
 *   public void complete(Set<String> seen, Consumer<? super String> out) {
 *     seen.forEach(out);
 *   }
 * }
 * }</pre>
 *
 * @param <T> the type of the input
 * @param <S> the type of its mutable working state
 * @param <R> the type of a result
 */
public interface Aggregator<T, S, R> {
  /** Makes the working state for one batch or group. */
  S init();

  /** Takes one tuple. */
  void aggregate(S state, T tuple, Consumer<? super R> collector);

  /** Runs after the last tuple. */
  void complete(S state, Consumer<? super R> collector);
}
