package dev.tine.internal.state;

import dev.tine.internal.store.Bytes;
import java.math.BigDecimal;

/** The numbers that DynamoDB takes. One that it rejects must never get into a cell. */
final class StorableNumbers {
  private static final int DIGITS = 38;
  private static final int LEAST_EXPONENT = -130;
  private static final int GREATEST_EXPONENT = 125;

  private StorableNumbers() {}

  static void require(Bytes ascii) {
    if (isShortWhole(ascii.array())) {
      return;
    }
    BigDecimal number = new BigDecimal(ascii.toString()).stripTrailingZeros();
    long exponent = (long) number.precision() - number.scale() - 1;
    if (number.precision() > DIGITS || exponent < LEAST_EXPONENT || exponent > GREATEST_EXPONENT) {
      throw new ArithmeticException(
          "A stored number has at most 38 digits and a magnitude from 1e-130 to under 1e126.");
    }
  }

  private static boolean isShortWhole(byte[] ascii) {
    for (byte digit : ascii) {
      if (digit < '0' || digit > '9') {
        return false;
      }
    }
    return ascii.length > 0 && ascii.length <= DIGITS;
  }
}
