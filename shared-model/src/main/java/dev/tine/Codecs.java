package dev.tine;

import dev.tine.internal.codec.DecimalCodec;
import dev.tine.internal.codec.LongCodec;
import dev.tine.internal.codec.TextCodec;
import java.math.BigDecimal;

/** The built-in codecs. */
public final class Codecs {
  private Codecs() {}

  /** Stores a long as a DynamoDB number. */
  public static Codec<Long> longs() {
    return new LongCodec();
  }

  /**
   * Stores a decimal as a DynamoDB number, without trailing zeros. It refuses one of more than 38
   * significant digits, or whose magnitude is not zero and outside 1e-130 up to 1e126.
   */
  public static Codec<BigDecimal> decimals() {
    return new DecimalCodec();
  }

  /** Stores text as UTF-8. It refuses half of a surrogate pair, which UTF-8 cannot hold. */
  public static Codec<String> text() {
    return new TextCodec();
  }
}
