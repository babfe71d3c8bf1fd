package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import dev.tine.internal.codec.TextCodec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/** Keeps every distinct text, as UTF-8 and in order. */
public final class DistinctCount<T> implements CombinerAggregator<T, SortedSet<byte[]>, Long> {
  private final Function<? super T, String> value;
  private final TextCodec text = new TextCodec();

  public DistinctCount(Function<? super T, String> value) {
    this.value = value;
  }

  @Override
  public String name() {
    return "distinct-count";
  }

  @Override
  public Codec<SortedSet<byte[]>> codec() {
    return new SetCodec();
  }

  @Override
  public SortedSet<byte[]> zero() {
    return emptySet();
  }

  @Override
  public SortedSet<byte[]> init(T tuple) {
    return addTuple(emptySet(), tuple);
  }

  @Override
  public SortedSet<byte[]> addTuple(SortedSet<byte[]> texts, T tuple) {
    texts.add(text.encode(Combiner.input(value.apply(tuple), name())));
    return texts;
  }

  @Override
  public SortedSet<byte[]> combine(SortedSet<byte[]> left, SortedSet<byte[]> right) {
    left.addAll(right);
    return left;
  }

  @Override
  public Long finish(SortedSet<byte[]> texts) {
    return (long) texts.size();
  }

  private static SortedSet<byte[]> emptySet() {
    return new TreeSet<>(Arrays::compareUnsigned);
  }

  private static final class SetCodec implements Codec<SortedSet<byte[]>> {
    @Override
    public String name() {
      return "text-set";
    }

    @Override
    public byte[] encode(SortedSet<byte[]> texts) {
      ByteWriter out = new ByteWriter().number(texts.size());
      texts.forEach(out::bytes);
      return out.toByteArray();
    }

    @Override
    public SortedSet<byte[]> decode(byte[] bytes) {
      ByteReader in = new ByteReader(bytes);
      SortedSet<byte[]> texts = emptySet();
      for (int left = in.count(); left > 0; left--) {
        texts.add(in.bytes());
      }
      return texts;
    }
  }
}
