package dev.tine.bench.flink.internal;

import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.types.LongValue;

/** Counts in place. */
final class Count<T> implements AggregateFunction<T, LongValue, Long> {
  static final TypeInformation<LongValue> TYPE = TypeInformation.of(LongValue.class);

  private static final long serialVersionUID = 1;

  @Override
  public LongValue createAccumulator() {
    return new LongValue();
  }

  @Override
  public LongValue add(T element, LongValue count) {
    count.setValue(count.getValue() + 1);
    return count;
  }

  @Override
  public LongValue merge(LongValue count, LongValue more) {
    count.setValue(count.getValue() + more.getValue());
    return count;
  }

  @Override
  public Long getResult(LongValue count) {
    return count.getValue();
  }
}
