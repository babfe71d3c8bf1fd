package dev.tine.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tine.Codec;
import dev.tine.SubtractingAggregator;
import dev.tine.internal.codec.LongCodec;
import java.util.function.ToLongFunction;

/** The aggregators that add longs. Each is a class, since a lambda costs time on a cold start. */
public abstract sealed class LongSum<T> implements SubtractingAggregator<T, Long, Long> {
  private final Codec<Long> codec = new LongCodec();

  /** Adds one for each tuple. */
  public static final class Count<T> extends LongSum<T> {
    @Override
    public String name() {
      return "count";
    }

    @Override
    public Long init(T tuple) {
      return 1L;
    }
  }

  /** Adds the tuples themselves. */
  public static final class Sum extends LongSum<Long> {
    @Override
    public String name() {
      return "sum";
    }

    @Override
    public Long init(Long tuple) {
      return requireNonNull(tuple, "sum() cannot add null. Put filterNull() before it.");
    }
  }

  /** Adds a number from each tuple. */
  public static final class SumOf<T> extends LongSum<T> {
    private final ToLongFunction<? super T> value;

    public SumOf(ToLongFunction<? super T> value) {
      this.value = value;
    }

    @Override
    public String name() {
      return "sum";
    }

    @Override
    public Long init(T tuple) {
      return value.applyAsLong(tuple);
    }
  }

  @Override
  public final Codec<Long> codec() {
    return codec;
  }

  @Override
  public final Long zero() {
    return 0L;
  }

  @Override
  public final Long combine(Long left, Long right) {
    return Math.addExact(left, right);
  }

  @Override
  public final Long addTuple(Long total, T tuple) {
    return Math.addExact(total, init(tuple));
  }

  @Override
  public final Long negate(Long total) {
    return Math.negateExact(total);
  }

  @Override
  public final Long finish(Long total) {
    return total;
  }
}
