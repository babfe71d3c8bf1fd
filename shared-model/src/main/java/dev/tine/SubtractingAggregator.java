package dev.tine;

/**
 * A combiner that can take a tuple out again: combining an aggregate with its {@link #negate} gives
 * the aggregate of nothing. When a record is cancelled, a state with such an aggregator is
 * corrected at once. The counts and sums of {@link Aggregators} are of this kind.
 *
 * <pre>{@code
 * class Squares implements SubtractingAggregator<Long, Long, Long> {
 *   public String name() { return "squares"; }
 *   public Codec<Long> codec() { return Codecs.longs(); }
 *   public Long zero() { return 0L; }
 *   public Long init(Long number) { return Math.multiplyExact(number, number); }
 *   public Long combine(Long left, Long right) { return Math.addExact(left, right); }
 *   public Long negate(Long total) { return Math.negateExact(total); }
 *   public Long finish(Long total) { return total; }
 * }
 * }</pre>
 *
 * @param <T> the type of the input
 * @param <A> the type of the partial aggregate, which is what a state stores
 * @param <R> the type of the result, which is what a query sees
 */
public interface SubtractingAggregator<T, A, R> extends CombinerAggregator<T, A, R> {
  /** The partial aggregate that undoes this one. */
  A negate(A aggregate);
}
