package dev.tine.bench.flink.internal;

import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * An aggregate for each key, in keyed state.
 *
 * @param function changes its accumulators in place, and in a merge the first of the two
 */
record Aggregation<T, K, A>(
    KeySelector<T, K> key,
    TypeInformation<K> keyType,
    AggregateFunction<T, A, ?> function,
    TypeInformation<A> type) {

  /** Adds the aggregation to a job. The reader gets the state once the input has ended. */
  void keep(DataStream<T> input, boolean combining, Keep.Reader<K, A> reader) {
    AggregateFunction<T, A, ?> fold = function;
    if (combining) {
      TypeInformation<Tuple2<K, A>> partial = Types.TUPLE(keyType, type);
      input
          .transform("combine", partial, new Combine<>(key, fold))
          .keyBy(sum -> sum.f0, keyType)
          .transform(
              "keep",
              Types.VOID,
              new Keep<Tuple2<K, A>, K, A>(
                  fold, (sum, total) -> fold.merge(total, sum.f1), type, reader));
    } else {
      input
          .keyBy(key, keyType)
          .transform("keep", Types.VOID, new Keep<T, K, A>(fold, fold::add, type, reader));
    }
  }
}
