package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import dev.tine.internal.codec.TextCodec;
import java.util.function.Function;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;

/** Estimates distinct texts with DataSketches' HyperLogLog. */
public final class HllCount<T> implements CombinerAggregator<T, Union, Long> {
  private static final int LOG_BUCKETS = 12;

  private final Function<? super T, String> value;
  private final TextCodec text = new TextCodec();

  public HllCount(Function<? super T, String> value) {
    this.value = value;
  }

  @Override
  public String name() {
    return "approximate-distinct-count";
  }

  @Override
  public Codec<Union> codec() {
    return new SketchCodec();
  }

  @Override
  public Union zero() {
    return new Union(LOG_BUCKETS);
  }

  @Override
  public Union init(T tuple) {
    return addTuple(zero(), tuple);
  }

  @Override
  public Union addTuple(Union union, T tuple) {
    byte[] bytes = text.encode(Combiner.input(value.apply(tuple), name()));
    // The sketch ignores an empty input, so the empty text counts as a byte that is not UTF-8.
    union.update(bytes.length == 0 ? new byte[] {-1} : bytes);
    return union;
  }

  @Override
  public Union combine(Union left, Union right) {
    left.update(right.getResult(TgtHllType.HLL_8));
    return left;
  }

  /** The default estimate is a little closer, but depends on the order of arrival. */
  @Override
  public Long finish(Union union) {
    return Math.round(union.getCompositeEstimate());
  }

  private static final class SketchCodec implements Codec<Union> {
    @Override
    public String name() {
      return "hll-12";
    }

    @Override
    public byte[] encode(Union union) {
      return union.getResult(TgtHllType.HLL_4).toCompactByteArray();
    }

    @Override
    public Union decode(byte[] bytes) {
      Union union = new Union(LOG_BUCKETS);
      union.update(HllSketch.heapify(bytes));
      return union;
    }
  }
}
