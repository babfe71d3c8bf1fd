package dev.tine;

import dev.tine.internal.aggregate.Folds;

/**
 * An aggregator that folds tuples into a value one at a time, in order. Batches that share a key
 * take turns, and others run side by side.
 *
 * <p>{@link Aggregators#reducer} makes one from functions. This one counts the errors since the
 * last success:
 *
 * <pre>{@code
 * ReducerAggregator<Integer, Long> errorsInARow =
 *     reducer("errors-in-a-row", Codecs.longs(), () -> 0L, (run, status) -> status >= 500 ? run + 1 : 0);
 * }</pre>
 *
 * @param <T> the type of the input
 * @param <A> the type of the value
 */
public interface ReducerAggregator<T, A> {
  /** Names what this computes. A state remembers the name and refuses another aggregator. */
  String name();

  /** How the value is stored. */
  Codec<A> codec();

  /** The value before any tuple. */
  A init();

  /** Returns the value after one more tuple. It may change {@code current} if init made it new. */
  A reduce(A current, T tuple);

  /** This as a general aggregator, which emits one result for a batch or group. */
  default Aggregator<T, ?, A> perBatch() {
    return Folds.of(this);
  }
}
