package dev.tine;

import dev.tine.internal.codec.DecimalCodec;
import dev.tine.internal.codec.InstantCodec;
import dev.tine.internal.codec.JsonCodec;
import dev.tine.internal.codec.LongCodec;
import dev.tine.internal.codec.TextCodec;
import java.math.BigDecimal;
import java.time.Instant;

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

  /** Stores an instant as ISO 8601 text, to the nanosecond. */
  public static Codec<Instant> instants() {
    return new InstantCodec();
  }

  /**
   * Stores a record as JSON. Its components may be records, enums, text, numbers, times, arrays,
   * {@code List}, {@code Set}, {@code Optional} and {@code Map}. Annotations are ignored.
   *
   * <p>The codec's name spells the names and types of the components. So a state refuses a record
   * that has changed, until you keep the old one under another name and declare an upgrade:
   *
   * <pre>{@code
   * json(Visits.class).upgradedFrom(json(VisitsV1.class), old -> new Visits(old.count(), 0))
   * }</pre>
   *
   * @throws IllegalArgumentException if a part of the type would not come back as it was stored
   */
  public static <T> Codec<T> json(Class<T> type) {
    return new JsonCodec<>(type);
  }
}
