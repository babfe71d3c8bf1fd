package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tine.Codec;
import java.math.BigDecimal;

/** A decimal that DynamoDB can hold, as plain digits. */
public final class DecimalCodec implements Codec<BigDecimal> {
  private static final int DIGITS = 38;
  private static final int LEAST_EXPONENT = -130;
  private static final int GREATEST_EXPONENT = 125;

  /** Over a thousand digits. Stripping zeros takes quadratic time, so it is not tried past this. */
  private static final int UNSCALED_BITS = 4096;

  /**
   * Returns the value in its {@linkplain #plain plain} form. The checks come first and take no
   * time, whereas adding 1 to 1e999999999 would make a billion digits.
   *
   * @throws ArithmeticException if DynamoDB could not hold the value
   */
  public static BigDecimal storable(BigDecimal value) {
    if (value.signum() == 0) {
      return BigDecimal.ZERO;
    }
    if (value.unscaledValue().bitLength() > UNSCALED_BITS) {
      throw new ArithmeticException(
          "Decimal overflow: a number has over 1,000 digits, and the limit is 38.");
    }
    long exponent = (long) value.precision() - value.scale() - 1;
    if (exponent < LEAST_EXPONENT || exponent > GREATEST_EXPONENT) {
      throw new ArithmeticException(
          "Decimal overflow: a number near 1e" + exponent + " is outside 1e-130 up to 1e126.");
    }
    if (value.precision() > DIGITS && value.stripTrailingZeros().precision() > DIGITS) {
      throw new ArithmeticException(
          "Decimal overflow: a number has "
              + value.stripTrailingZeros().precision()
              + " significant digits, and the limit is 38.");
    }
    return plain(value);
  }

  /** The one spelling of a value: 12 and 100, never 12.0 or 1E+2. */
  public static BigDecimal plain(BigDecimal value) {
    BigDecimal stripped = value.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }

  @Override
  public String name() {
    return "decimal";
  }

  @Override
  public byte[] encode(BigDecimal value) {
    return storable(value).toPlainString().getBytes(US_ASCII);
  }

  @Override
  public BigDecimal decode(byte[] bytes) {
    return storable(new BigDecimal(new String(bytes, US_ASCII)));
  }

  @Override
  public boolean isNumber() {
    return true;
  }
}
