package dev.tine.examples.metering;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tine.Aggregators;
import dev.tine.Codec;
import dev.tine.Codecs;
import dev.tine.CombinerAggregator;
import java.math.BigDecimal;

/**
 * Sums quantities with as many digits as it takes. {@code decimalSum} stores 38, and a single
 * quantity such as 1.2345678901234567e-30 would use them up and shut out every later one.
 */
final class Quantities {
  private Quantities() {}

  /** The sum, which also reads the totals that {@code decimalSum} has stored. */
  static CombinerAggregator<Usage, BigDecimal, BigDecimal> sum() {
    return Aggregators.combiner(
        "sum",
        new Digits().upgradedFrom(Codecs.decimals(), total -> total),
        usage -> plain(usage.quantity()),
        (left, right) -> plain(left.add(right)),
        () -> BigDecimal.ZERO);
  }

  /** Spells a number as 12 or 100, never as 12.0 or 1E+2. */
  private static BigDecimal plain(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }

  private static final class Digits implements Codec<BigDecimal> {
    @Override
    public String name() {
      return "digits";
    }

    @Override
    public byte[] encode(BigDecimal total) {
      return total.toPlainString().getBytes(US_ASCII);
    }

    @Override
    public BigDecimal decode(byte[] bytes) {
      return new BigDecimal(new String(bytes, US_ASCII));
    }
  }
}
