package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Estimates quantiles with DataSketches' KLL. */
public final class KllQuantiles<T>
    implements CombinerAggregator<T, KllDoublesSketch, List<Double>> {
  private static final int K = 200;

  private final ToDoubleFunction<? super T> value;
  private final double[] ranks;

  public KllQuantiles(ToDoubleFunction<? super T> value, double[] ranks) {
    if (ranks.length == 0 || !Arrays.stream(ranks).allMatch(rank -> rank >= 0 && rank <= 1)) {
      throw new IllegalArgumentException(
          "quantiles() needs ranks from 0 to 1, such as 0.99, and got "
              + Arrays.toString(ranks)
              + ".");
    }
    this.value = value;
    this.ranks = ranks.clone();
  }

  @Override
  public String name() {
    return "quantiles";
  }

  @Override
  public Codec<KllDoublesSketch> codec() {
    return new SketchCodec();
  }

  @Override
  public @Nullable KllDoublesSketch zero() {
    return null;
  }

  @Override
  public KllDoublesSketch init(T tuple) {
    return addTuple(KllDoublesSketch.newHeapInstance(K), tuple);
  }

  @Override
  public KllDoublesSketch addTuple(KllDoublesSketch sketch, T tuple) {
    double number = value.applyAsDouble(tuple);
    if (!Double.isFinite(number)) {
      throw new IllegalArgumentException("The aggregator 'quantiles' was given " + number + ".");
    }
    sketch.update(number);
    return sketch;
  }

  @Override
  public KllDoublesSketch combine(KllDoublesSketch left, KllDoublesSketch right) {
    // A merge copies the whole sketch, which one tuple is not worth.
    if (right.getN() == 1) {
      left.update(right.getMinItem());
    } else {
      left.merge(right);
    }
    return left;
  }

  @Override
  public List<Double> finish(KllDoublesSketch sketch) {
    return Arrays.stream(sketch.getQuantiles(ranks)).boxed().toList();
  }

  private static final class SketchCodec implements Codec<KllDoublesSketch> {
    @Override
    public String name() {
      return "kll-200";
    }

    @Override
    public byte[] encode(KllDoublesSketch sketch) {
      return sketch.toByteArray();
    }

    @Override
    public KllDoublesSketch decode(byte[] bytes) {
      return KllDoublesSketch.heapify(Memory.wrap(bytes));
    }
  }
}
