package dev.tine.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tine.Codec;
import dev.tine.Codecs;
import dev.tine.CombinerAggregator;
import dev.tine.ReducerAggregator;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/**
 * Checks that an aggregator or a codec keeps the laws on which exact totals rest. Each check draws
 * from your samples with a fixed seed, small cases first, and throws an {@link AssertionError} that
 * names the broken law and the tuples that show it. Give samples that differ, tie and sit at edges.
 *
 * <pre>{@code
 * Laws.checkCombiner(flags, List.of(1L, 2L, 6L));
 * }</pre>
 */
public final class Laws {
  private static final int ROUNDS = 300;
  private static final int ROUNDS_PER_SIZE = 40;

  private Laws() {}

  /** Checks a combiner and its codec, comparing results with {@code equals}. */
  public static <T, A, R> void checkCombiner(
      CombinerAggregator<T, A, R> combiner, List<? extends T> samples) {
    checkCombiner(combiner, samples, Objects::deepEquals);
  }

  /**
   * Checks a combiner and its codec; {@code same} says whether two results are as good as equal.
   */
  public static <T, A, R> void checkCombiner(
      CombinerAggregator<T, A, R> combiner,
      List<? extends T> samples,
      BiPredicate<? super R, ? super R> same) {
    CombinerLaws<T, A, R> laws = new CombinerLaws<>(combiner, same);
    Random random = new Random(0);
    for (int round = 0; round < ROUNDS; round++) {
      laws.check(
          draw(samples, round, random), draw(samples, round, random), draw(samples, round, random));
    }
  }

  /** Checks that a reducer's value is the same on a replay, and if stored after each tuple. */
  public static <T, A> void checkReducer(
      ReducerAggregator<T, A> reducer, List<? extends T> samples) {
    Codec<A> codec = reducer.codec();
    Random random = new Random(0);
    for (int round = 0; round < ROUNDS; round++) {
      List<T> tuples = draw(samples, round, random);
      Verdict<A> verdict = new Verdict<>(reducer.name(), tuples, Objects::deepEquals);
      A first = stored(codec, reduce(reducer, tuples, value -> value));
      A again = reduce(reducer, tuples, value -> value);
      verdict.require("must give the same value on a replay", first, stored(codec, again));
      A resumed = reduce(reducer, tuples, value -> stored(codec, value));
      verdict.require("must lose nothing when stored", again, resumed);
    }
  }

  /** Checks that each sample comes back equal. */
  public static <T> void checkCodec(Codec<T> codec, List<? extends T> samples) {
    checkCodec(codec, samples, Objects::deepEquals);
  }

  /** Checks that each sample comes back as one that {@code same} accepts. */
  public static <T> void checkCodec(
      Codec<T> codec, List<? extends T> samples, BiPredicate<? super T, ? super T> same) {
    requireSamples(samples);
    // All samples are encoded before any is decoded, and all are decoded before any is
    // compared. That exposes a codec which reuses its buffer or its result.
    List<byte[]> encoded = samples.stream().map(codec::encode).toList();
    List<T> decoded = encoded.stream().map(bytes -> read(codec, bytes)).toList();
    for (int i = 0; i < samples.size(); i++) {
      new Verdict<T>(codec.name(), samples.get(i), same)
          .require("must decode what it encoded", samples.get(i), decoded.get(i));
    }
  }

  /** The value as it comes back from the store. */
  static <A> A stored(Codec<A> codec, A value) {
    return read(codec, codec.encode(value));
  }

  private static <A> A read(Codec<A> codec, byte[] bytes) {
    if (!codec.isNumber()) {
      return codec.decode(bytes.clone());
    }
    String text = new String(bytes, US_ASCII);
    byte[] number;
    try {
      number = Codecs.decimals().encode(new BigDecimal(text));
    } catch (NumberFormatException | ArithmeticException e) {
      throw new AssertionError(
          "'%s' must write a number that DynamoDB holds, and wrote %s"
              .formatted(codec.name(), text),
          e);
    }
    return codec.decode(number);
  }

  private static <T, A> A reduce(
      ReducerAggregator<T, A> reducer, List<T> tuples, UnaryOperator<A> between) {
    A value = reducer.init();
    for (T tuple : tuples) {
      value = between.apply(reducer.reduce(value, tuple));
    }
    return value;
  }

  private static <T> List<T> draw(List<? extends T> samples, int round, Random random) {
    requireSamples(samples);
    int size = 1 + random.nextInt(1 + round / ROUNDS_PER_SIZE);
    return random.ints(size, 0, samples.size()).<T>mapToObj(samples::get).toList();
  }

  private static void requireSamples(List<?> samples) {
    if (samples.isEmpty()) {
      throw new IllegalArgumentException("A law cannot be checked without samples.");
    }
  }

  /** Compares values for one case, and reports the case when they differ. */
  record Verdict<V>(String subject, Object input, BiPredicate<? super V, ? super V> same) {
    void require(String law, V expected, V actual) {
      if (!same.test(expected, actual)) {
        throw new AssertionError(
            "'%s' %s. For %s: expected %s, got %s"
                .formatted(subject, law, input, expected, actual));
      }
    }
  }
}
