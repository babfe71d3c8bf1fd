package dev.tine.bench.flink.internal;

import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Folds rows of numbers into an array of numbers, in place. */
final class Numbers implements AggregateFunction<long[], long[], long[]> {
  static final TypeInformation<long[]> TYPE = PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO;

  private static final long serialVersionUID = 1;

  private final long[] empty;
  private final Keep.Step<long[], long[]> add;
  private final Keep.Step<long[], long[]> merge;

  /** Each step changes its second argument. */
  Numbers(long[] empty, Keep.Step<long[], long[]> add, Keep.Step<long[], long[]> merge) {
    this.empty = empty;
    this.add = add;
    this.merge = merge;
  }

  @Override
  public long[] createAccumulator() {
    return empty.clone();
  }

  @Override
  public long[] add(long[] row, long[] total) {
    add.accept(row, total);
    return total;
  }

  @Override
  public long[] merge(long[] total, long[] more) {
    merge.accept(more, total);
    return total;
  }

  @Override
  public long[] getResult(long[] total) {
    return total;
  }
}
