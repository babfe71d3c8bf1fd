package dev.tine.testing;

import static dev.tine.Aggregators.approximateDistinctCount;
import static dev.tine.Aggregators.average;
import static dev.tine.Aggregators.chain;
import static dev.tine.Aggregators.combiner;
import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.decimalSum;
import static dev.tine.Aggregators.distinctCount;
import static dev.tine.Aggregators.latest;
import static dev.tine.Aggregators.max;
import static dev.tine.Aggregators.maxBy;
import static dev.tine.Aggregators.min;
import static dev.tine.Aggregators.minBy;
import static dev.tine.Aggregators.quantiles;
import static dev.tine.Aggregators.reducer;
import static dev.tine.Aggregators.sum;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Codec;
import dev.tine.Codecs;
import dev.tine.CombinerAggregator;
import dev.tine.internal.aggregate.Combiner;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LawsTest {
  private static final List<Long> NUMBERS = List.of(0L, 1L, -1L, 7L, 12L, 21L, 1L << 40);

  record Bag(List<Long> items) {
    static Bag of(Long... items) {
      return new Bag(new ArrayList<>(List.of(items)));
    }

    Bag add(Bag other) {
      items.addAll(List.copyOf(other.items));
      Collections.sort(items);
      return this;
    }
  }

  private static List<CombinerAggregator<Long, ?, ?>> builtIns() {
    Function<Long, BigDecimal> decimal =
        n -> BigDecimal.valueOf(n % 2 * 100, (int) (n % 3)).setScale((int) (n % 5) + 3);
    return List.of(
        count(),
        sum(),
        sum(n -> n / 2),
        decimalSum(n -> BigDecimal.valueOf(n * 10, (int) (n % 5))),
        average(n -> n),
        min(decimal, Codecs.decimals()),
        max(decimal, Codecs.decimals()),
        max(Instant::ofEpochMilli, Codecs.instants()),
        minBy(Comparator.comparing((Long n) -> n % 2), Codecs.longs()),
        maxBy(Comparator.comparing((Long n) -> n % 2), Codecs.longs()),
        latest(n -> Instant.ofEpochSecond(n % 2), decimal, Codecs.decimals()),
        latest(n -> Instant.ofEpochSecond(n % 2), (Long n) -> Bag.of(n), Codecs.json(Bag.class)),
        distinctCount(Object::toString),
        approximateDistinctCount(Object::toString),
        quantiles(n -> n, 0.1, 0.5, 0.9),
        chain(count(), Aggregators.<Long>distinctCount(Object::toString), Map::entry));
  }

  @ParameterizedTest
  @MethodSource("builtIns")
  void everyBuiltInCombinerKeepsTheLaws(CombinerAggregator<Long, ?, ?> combiner) {
    assertThatNoException().isThrownBy(() -> Laws.checkCombiner(combiner, NUMBERS));
  }

  @Test
  void everyBuiltInCodecKeepsTheLaws() {
    assertThatNoException()
        .isThrownBy(
            () -> {
              Laws.checkCodec(Codecs.longs(), List.of(0L, Long.MIN_VALUE, Long.MAX_VALUE));
              Laws.checkCodec(Codecs.text(), List.of("", "\uFEFFa", "😀\u0000"));
              Laws.checkCodec(Codecs.instants(), List.of(Instant.MIN, Instant.EPOCH, Instant.MAX));
              Laws.checkCodec(
                  Codecs.decimals(),
                  List.of(
                      new BigDecimal("1.50"), new BigDecimal("9e125"), new BigDecimal("-1e-130")),
                  (a, b) -> a.compareTo(b) == 0);
            });
  }

  @Test
  void aQuickerWayToAddATupleMustGiveTheSame() {
    assertBreaks(
        "give from addTuple what init and combine give",
        new Combiner<Long, Long, Long>(
            "broken", Codecs.longs(), () -> 0L, n -> 2 * n, Long::sum, n -> n, Long::sum));
  }

  private static void assertBreaks(String law, CombinerAggregator<Long, ?, ?> combiner) {
    assertThatThrownBy(() -> Laws.checkCombiner(combiner, NUMBERS))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("'broken' must " + law);
  }

  private static CombinerAggregator<Long, Long, Long> longs(
      BinaryOperator<Long> combine, Long zero) {
    return combiner("broken", Codecs.longs(), n -> n, combine, () -> zero);
  }

  private static CombinerAggregator<Long, Bag, Bag> bags(
      Function<Long, Bag> init, BinaryOperator<Bag> combine, Supplier<Bag> zero) {
    return combiner("broken", Codecs.json(Bag.class), init, combine, zero);
  }

  @Test
  void brokenAlgebraIsCaught() {
    assertBreaks("be commutative", longs((a, b) -> b, null));
    assertBreaks("be associative", longs((a, b) -> (a + b) / 2, null));
    assertBreaks("have a zero that adds nothing", longs(Math::max, 0L));
  }

  @Test
  void sharedMutableValuesAreCaughtAndOwnOnesPass() {
    Bag shared = Bag.of();
    Map<Long, Bag> cached = new HashMap<>();

    Laws.checkCombiner(bags(Bag::of, Bag::add, Bag::of), NUMBERS);
    assertBreaks("give a new, equal value from each zero", bags(Bag::of, Bag::add, () -> shared));
    assertBreaks(
        "give a new, equal value from each init",
        bags(n -> cached.computeIfAbsent(n, Bag::of), Bag::add, Bag::of));
    assertBreaks("leave the right side", bags(Bag::of, (a, b) -> b.add(a), Bag::of));
    assertBreaks(
        "leave the right side",
        bags(Bag::of, (a, b) -> a.items().isEmpty() ? b : a.add(b), Bag::of));
  }

  private record Faulty(Function<Long, String> write, boolean isNumber) implements Codec<Long> {
    @Override
    public String name() {
      return "broken";
    }

    @Override
    public byte[] encode(Long value) {
      return write.apply(value).getBytes(UTF_8);
    }

    @Override
    public Long decode(byte[] bytes) {
      return Long.decode(new String(bytes, UTF_8));
    }
  }

  @Test
  void aLossyCodecIsCaughtAloneAndInsideAnAggregator() {
    Codec<Long> truncating = new Faulty(n -> Integer.toString(n.intValue()), false);

    assertThatThrownBy(() -> Laws.checkCodec(truncating, NUMBERS))
        .hasMessage(
            "'broken' must decode what it encoded. For 1099511627776: expected 1099511627776, got 0");
    assertBreaks(
        "lose nothing when stored", combiner("broken", truncating, n -> n, Long::sum, () -> 0L));
    assertThatThrownBy(
            () -> Laws.checkReducer(reducer("r", truncating, () -> 0L, Long::sum), NUMBERS))
        .hasMessageContaining("lose nothing when stored");
    assertThatThrownBy(() -> Laws.checkCodec(new Faulty(n -> "0x1", true), List.of(1L)))
        .hasMessageContaining("must write a number that DynamoDB holds");
  }

  @Test
  void aReducerMayDependOnOrderButNotOnChance() {
    Random random = new Random(1);

    Laws.checkReducer(reducer("last", Codecs.longs(), () -> 0L, (Long old, Long n) -> n), NUMBERS);
    assertThatThrownBy(
            () ->
                Laws.checkReducer(
                    reducer("r", Codecs.longs(), () -> 0L, (Long old, Long n) -> random.nextLong()),
                    NUMBERS))
        .hasMessageContaining("same value on a replay");
  }

  @Test
  void aToleranceLetsFloatingPointPass() {
    CombinerAggregator<Double, Double, Double> sum =
        combiner("double-sum", Codecs.json(Double.class), n -> n, Double::sum, () -> 0.0);
    List<Double> samples = List.of(0.1, 0.2, 0.3);

    assertThatThrownBy(() -> Laws.checkCombiner(sum, samples)).isInstanceOf(AssertionError.class);
    Laws.checkCombiner(sum, samples, (a, b) -> Math.abs(a - b) < 1e-9);
  }
}
