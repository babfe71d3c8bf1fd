package dev.tine;

import static dev.tine.Aggregators.approximateDistinctCount;
import static dev.tine.Aggregators.average;
import static dev.tine.Aggregators.chain;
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
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.Limits;
import dev.tine.internal.aggregate.DistinctCount;
import dev.tine.internal.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AggregatorsTest {
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

  record Reading(Instant time, String value) {}

  @SafeVarargs
  static <T, S, R> List<R> run(Aggregator<T, S, R> aggregator, T... tuples) {
    return run(aggregator, Arrays.asList(tuples));
  }

  static <T, S, R> List<R> run(Aggregator<T, S, R> aggregator, List<T> tuples) {
    List<R> results = new ArrayList<>();
    S state = aggregator.init();
    tuples.forEach(tuple -> aggregator.aggregate(state, tuple, results::add));
    aggregator.complete(state, results::add);
    return results;
  }

  /** Deals the tuples to seven shares in stored batches, and merges those as a query does. */
  private static <T, A, R> R inShares(CombinerAggregator<T, A, R> combiner, List<T> tuples) {
    Codec<A> codec = combiner.codec();
    Map<Integer, A> shares = new HashMap<>();
    for (int at = 0; at < tuples.size(); at += 500) {
      A batch =
          tuples.subList(at, Math.min(at + 500, tuples.size())).stream()
              .map(combiner::init)
              .reduce(combiner::combine)
              .orElseThrow();
      shares.merge(
          at % 7, batch, (old, more) -> codec.decode(codec.encode(combiner.combine(old, more))));
    }
    return combiner.finish(shares.values().stream().reduce(combiner::combine).orElseThrow());
  }

  private static CombinerAggregator<String, BigDecimal, BigDecimal> decimals() {
    return decimalSum(BigDecimal::new);
  }

  @Test
  void aLongSumThrowsRatherThanWraps() {
    assertThat(run(sum().perBatch(), Long.MAX_VALUE, -1L, 1L)).containsExactly(Long.MAX_VALUE);
    assertThatThrownBy(() -> run(sum().perBatch(), Long.MAX_VALUE, 1L))
        .isInstanceOf(ArithmeticException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "0.1 0.2,0.3",
    "12,12",
    "11.50 0.50,12",
    "1e2,100",
    "0.10 -0.1,0",
    "0e999999999 1,1",
    "1e-7,0.0000001"
  })
  void aDecimalSumIsExactAndSpelledPlainly(String inputs, String total) {
    assertThat(Json.write(run(decimals().perBatch(), inputs.split(" "))))
        .isEqualTo("[\"" + total + "\"]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1e999999999",
        "-1e-999999999",
        "1e126",
        "1e-131",
        "1.00000000000000000000000000000000000001"
      })
  void aDecimalThatDynamoDbCannotHoldIsRefusedBeforeAnyAddition(String number) {
    assertThatThrownBy(() -> decimals().init(number)).hasMessageContaining("Decimal overflow");
  }

  @Test
  void aTotalPastThirtyEightDigitsIsRefusedRatherThanRounded() {
    var sum = decimals();
    BigDecimal fits = sum.combine(sum.init("1e36"), sum.init("0.1"));
    BigDecimal overflows = sum.combine(sum.init("1e37"), sum.init("0.1"));

    assertThat(sum.codec().decode(sum.codec().encode(fits))).isEqualTo(fits);
    assertThatThrownBy(() -> sum.codec().encode(overflows))
        .hasMessageContaining("39 significant digits");
  }

  @Test
  void anAverageRoundsOnlyItsResult() {
    Aggregator<Number, ?, BigDecimal> mean = Aggregators.<Number>average(n -> n).perBatch();

    assertThat(Json.write(run(mean, 0.1, 0.2f, new BigDecimal("0.30")))).isEqualTo("[\"0.2\"]");
    assertThat(run(mean, Long.MAX_VALUE, Long.MAX_VALUE))
        .containsExactly(BigDecimal.valueOf(Long.MAX_VALUE));
    assertThat(run(mean, 1, 1, 0)).containsExactly(new BigDecimal("0." + "6".repeat(33) + "7"));
    assertThat(run(mean)).isEmpty();
  }

  @Test
  void minAndMaxPickAValueOrNothing() {
    var shortest = min((String word) -> (long) word.length(), Codecs.longs());
    var last = max((String word) -> word, Codecs.text());

    assertThat(run(shortest.perBatch(), "moon", "a", "cow")).containsExactly(1L);
    assertThat(run(last.perBatch(), "a", "moon", "cow")).containsExactly("moon");
    assertThat(run(last.perBatch())).isEmpty();
  }

  @Test
  void tiesGoToTheLastEncodingButForLatestToTheLaterTuple() {
    Comparator<String> byLength = Comparator.comparing(String::length);
    var newest = latest(Reading::time, Reading::value, Codecs.text()).perBatch();
    Reading older = new Reading(NOON.minusNanos(1), "z");

    assertThat(run(minBy(byLength, Codecs.text()).perBatch(), "b", "c", "zz", "a"))
        .containsExactly("c");
    assertThat(run(maxBy(byLength, Codecs.text()).perBatch(), "ab", "ba", "z", "aa"))
        .containsExactly("ba");
    assertThat(run(newest, new Reading(NOON, "b"), new Reading(NOON, "a"), older))
        .containsExactly("a");
    assertThat(run(newest, older, new Reading(NOON, "a"), new Reading(NOON, "b")))
        .containsExactly("b");
  }

  @Test
  void nullIsRefusedRatherThanSkipped() {
    List<CombinerAggregator<String, ?, ?>> aggregators =
        List.of(
            decimalSum(text -> null),
            average(text -> null),
            max((String text) -> (String) null, Codecs.text()),
            latest(text -> null, text -> text, Codecs.text()),
            distinctCount(text -> null),
            approximateDistinctCount(text -> null));

    assertThat(aggregators)
        .allSatisfy(each -> assertThatThrownBy(() -> each.init("a")).hasMessageContaining("null"));
  }

  @Test
  void distinctCountsTellTextsApartByCaseAndCountTheEmptyOne() {
    List<String> words = List.of("a", "A", "", "a", "é", "");

    assertThat(inShares(distinctCount(word -> word), words)).isEqualTo(4);
    assertThat(inShares(approximateDistinctCount(word -> word), words)).isEqualTo(4);
  }

  @Test
  void fiveThousandUuidsFitOneExactDistinctCount() {
    var distinct = new DistinctCount<Integer>(n -> new UUID(n, n).toString());
    var texts = IntStream.range(0, 5_000).mapToObj(distinct::init).reduce(distinct::combine);

    assertThat(distinct.codec().encode(texts.orElseThrow())).hasSizeLessThan(Limits.VALUE_BYTES);
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 300, 385, 2_000, 50_000})
  void anApproximateDistinctCountIsCloseAndIgnoresOrderAndShares(int distinct) {
    CombinerAggregator<Integer, ?, Long> users =
        approximateDistinctCount(n -> "user" + n % distinct);
    List<Integer> tuples = new ArrayList<>(IntStream.range(0, 2 * distinct).boxed().toList());
    long inOnePass = run(users.perBatch(), tuples).get(0);
    Collections.shuffle(tuples, new Random(distinct));

    assertThat(inShares(users, tuples)).isEqualTo(inOnePass);
    assertThat((double) inOnePass).isBetween(0.95 * distinct, 1.05 * distinct);
  }

  @Test
  void quantilesAreExactForFewValuesAndCloseForMany() {
    CombinerAggregator<Integer, ?, List<Double>> ranks = quantiles(n -> n, 0, 0.5, 0.99, 1);
    List<Integer> many = new ArrayList<>(IntStream.rangeClosed(1, 50_000).boxed().toList());
    Collections.shuffle(many, new Random(1));

    assertThat(inShares(ranks, IntStream.rangeClosed(1, 200).boxed().toList()))
        .containsExactly(1.0, 100.0, 198.0, 200.0);
    List<Double> estimates = inShares(ranks, many);
    assertThat(estimates.get(1)).isBetween(22_500.0, 27_500.0);
    assertThat(estimates.get(2)).isBetween(47_000.0, 50_000.0);
  }

  @Test
  void quantilesRefusePercentagesAndValuesThatTheSketchWouldSkip() {
    assertThatThrownBy(() -> quantiles((Double n) -> n, 99)).hasMessageContaining("from 0 to 1");
    assertThatThrownBy(() -> quantiles((Double n) -> n, 0.5).init(Double.NaN))
        .hasMessageContaining("NaN");
  }

  @Test
  void chainedCombinersGiveOneResultAndNoneIfAPartHasNone() {
    CombinerAggregator<Long, ?, String> both = chain(count(), sum(), (n, total) -> n + "/" + total);
    CombinerAggregator<Long, ?, String> three =
        chain(both, max((Long n) -> n, Codecs.longs()), (text, max) -> text + "/" + max);

    assertThat(run(three.perBatch(), 5L, 7L)).containsExactly("2/12/7");
    assertThat(run(both.perBatch())).containsExactly("0/0");
    assertThat(run(three.perBatch())).isEmpty();
  }

  @Test
  void chainedGeneralAggregatorsGiveTheCrossProduct() {
    Aggregator<String, String, String> echo =
        new Aggregator<>() {
          @Override
          public String init() {
            return "!";
          }

          @Override
          public void aggregate(String end, String tuple, Consumer<? super String> collector) {
            collector.accept(tuple);
          }

          @Override
          public void complete(String end, Consumer<? super String> collector) {
            collector.accept(end);
          }
        };
    Aggregator<String, ?, String> pairs = chain(echo, echo, String::concat);

    assertThat(run(pairs, "a")).containsExactly("aa", "a!", "!a", "!!");
  }

  @Test
  void aReducerSeesTuplesInOrder() {
    ReducerAggregator<String, String> joined =
        reducer("joined", Codecs.text(), () -> ">", String::concat);

    assertThat(run(joined.perBatch(), "a", "b")).containsExactly(">ab");
  }
}
