package dev.tine;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.aggregate.Folds;
import org.jspecify.annotations.Nullable;

/**
 * An aggregator whose {@link #combine} is associative and commutative, so that its result depends
 * neither on how records are cut into batches nor on the order in which those commit. {@link
 * Aggregators} has the usual ones.
 *
 * <p>{@link Aggregators#combiner} makes one from functions. Implement the interface when the result
 * differs from what is stored, as it does in this count of the flags that have been seen:
 *
 * <pre>{@code
 * class FlagsSeen implements CombinerAggregator<Long, Long, Integer> {
 *   public String name() {
 *     return "flags-seen";
 *   }
 *
 *   public Codec<Long> codec() {
 *     return Codecs.longs();
 *   }
 *
 *   public Long zero() {
 *     return 0L;
 *   }
 *
 *   public Long init(Long flags) {
 *     return flags;
 *   }
 *
 *   public Long combine(Long left, Long right) {
 *     return left | right;
 *   }
 *
 *   public Integer finish(Long flags) {
 *     return Long.bitCount(flags);
 *   }
 * }
 * }</pre>
 *
 * @param <T> the type of the input
 * @param <A> the type of the partial aggregate, which is what a state stores
 * @param <R> the type of the result, which is what a query sees
 */
public interface CombinerAggregator<T, A, R> {
  /** Names what this computes. A state remembers the name and refuses another aggregator. */
  String name();

  /** How a partial aggregate is stored. */
  Codec<A> codec();

  /** The aggregate of nothing, or null if there is none, as for a minimum. */
  @Nullable A zero();

  /** The aggregate of one tuple. */
  A init(T tuple);

  /**
   * Merges two partial aggregates. It may change and return {@code left}, provided that {@link
   * #init} and {@link #zero} return new objects. It must leave {@code right} as it is.
   */
  A combine(A left, A right);

  /**
   * Adds one tuple to a partial aggregate. Override it if that can be done for less than {@link
   * #init} and {@link #combine} cost, and give what they would give or throw what they would throw.
   * It may change and return {@code aggregate}, on the same terms as {@code combine}.
   */
  default A addTuple(A aggregate, T tuple) {
    return combine(aggregate, requireNonNull(init(tuple), "An aggregator gave null."));
  }

  /** Turns a partial aggregate into the result. */
  R finish(A aggregate);

  /** This as a general aggregator, which emits one result for a batch or group. */
  default Aggregator<T, ?, R> perBatch() {
    return Folds.of(this);
  }
}
