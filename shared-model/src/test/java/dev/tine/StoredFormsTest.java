package dev.tine;

import static dev.tine.Aggregators.approximateDistinctCount;
import static dev.tine.Aggregators.average;
import static dev.tine.Aggregators.chain;
import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.decimalSum;
import static dev.tine.Aggregators.distinctCount;
import static dev.tine.Aggregators.latest;
import static dev.tine.Aggregators.maxBy;
import static dev.tine.Aggregators.min;
import static dev.tine.Aggregators.quantiles;
import static dev.tine.Aggregators.sum;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tables hold these names and bytes for good. A failure here is a break with stored data. */
class StoredFormsTest {
  private static final List<Long> INPUT = List.of(12L, -3L, 12L);

  private static <A> void assertForm(
      CombinerAggregator<Long, A, ?> combiner, String names, byte[] stored, String result) {
    A aggregate = INPUT.stream().map(combiner::init).reduce(combiner::combine).orElseThrow();
    Codec<A> codec = combiner.codec();

    assertThat(combiner.name() + " " + codec.name()).isEqualTo(names);
    assertThat(codec.encode(aggregate))
        .asHexString()
        .isEqualToIgnoringCase(HexFormat.of().formatHex(stored));
    assertThat(Json.write(combiner.finish(codec.decode(stored)))).isEqualTo(result);
  }

  private static byte[] ascii(String text) {
    return text.getBytes(US_ASCII);
  }

  @Test
  void numbersAreStoredAsDigits() {
    assertForm(count(), "count long", ascii("3"), "3");
    assertForm(sum(), "sum long", ascii("21"), "21");
    assertForm(sum(n -> -n), "sum long", ascii("-21"), "-21");
    assertForm(
        decimalSum(n -> BigDecimal.valueOf(n * 10, 3)), "sum decimal", ascii("0.21"), "\"0.21\"");
    assertForm(min((Long n) -> n, Codecs.longs()), "min long", ascii("-3"), "-3");
    assertForm(maxBy(Long::compare, Codecs.longs()), "max long", ascii("12"), "12");
    assertThat(List.of(Codecs.longs(), Codecs.decimals())).allMatch(Codec::isNumber);
  }

  @Test
  void partsAreLedByTheirLengths() {
    assertForm(average(n -> n), "average pair(decimal,long)", ascii("\00221\0013"), "\"7\"");
    assertForm(
        latest(Instant::ofEpochMilli, Object::toString, Codecs.text()),
        "latest pair(instant,text)",
        ascii("\0301970-01-01T00:00:00.012Z\00212"),
        "\"12\"");
    assertForm(
        chain(count(), sum(), (n, total) -> List.of(n, total)),
        "chain(count,sum) pair(long,long)",
        ascii("\0013\00221"),
        "[3,21]");
    assertForm(
        distinctCount(Object::toString), "distinct-count text-set", ascii("\002\002-3\00212"), "2");
  }

  @Test
  void sketchesAreInTheCompactFormsOfDataSketches() {
    assertForm(
        approximateDistinctCount(Object::toString),
        "approximate-distinct-count hll-12",
        HexFormat.of().parseHex("0201070C030802001F53B205DFF04006"),
        "2");
  }

  @Test
  void quantileSketchesAreInTheCompactFormOfDataSketches() {
    assertForm(
        quantiles(n -> n, 0, 1),
        "quantiles kll-200",
        HexFormat.of()
            .parseHex(
                "05010F00C80008000300000000000000C8000100C5000000"
                    + "00000000000008C00000000000002840"
                    + "000000000000284000000000000008C00000000000002840"),
        "[-3.0,12.0]");
  }
}
