package dev.tine.internal.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Year;
import java.util.Calendar;
import java.util.Date;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Replaces Jackson's guesses about numbers and times with refusals. */
final class StrictScalars {
  private StrictScalars() {}

  /** Says what a field should have been, in words that follow its name. */
  static final class Refusal extends JsonMappingException {
    private static final long serialVersionUID = 1L;

    Refusal(JsonParser in, String predicate) {
      super(in, predicate);
    }
  }

  static SimpleModule module(TimeRules times) {
    SimpleModule module = new SimpleModule("strict-scalars");
    add(module, Long.class, long.class, "a whole number of 64 bits", BigDecimal::longValueExact);
    add(module, Integer.class, int.class, "a whole number of 32 bits", BigDecimal::intValueExact);
    add(module, Short.class, short.class, "a whole number of 16 bits", BigDecimal::shortValueExact);
    add(module, Byte.class, byte.class, "a whole number of 8 bits", BigDecimal::byteValueExact);
    add(module, Double.class, double.class, "a finite number", n -> finite(n.doubleValue()));
    add(module, Float.class, float.class, "a finite number", n -> finite(n.floatValue()));
    module.addDeserializer(
        BigInteger.class, new Exact<>(false, "a whole number", BigDecimal::toBigIntegerExact));
    module.addDeserializer(
        BigDecimal.class, new Exact<>(false, "a decimal number", Function.identity()));
    module.setDeserializerModifier(new Modifier(times));
    return module;
  }

  private static <N> void add(
      SimpleModule module,
      Class<N> boxed,
      Class<N> primitive,
      String expected,
      Function<BigDecimal, N> convert) {
    module.addDeserializer(boxed, new Exact<>(false, expected, convert));
    module.addDeserializer(primitive, new Exact<>(true, expected, convert));
  }

  private static <N extends Number> N finite(N number) {
    if (!Double.isFinite(number.doubleValue())) {
      throw new ArithmeticException("Overflow");
    }
    return number;
  }

  /** Reads a number, or a string that spells one, if it converts without loss. */
  static final class Exact<N> extends JsonDeserializer<N> {
    /** Bounds digits and exponent alike, so that no arithmetic on the value can take long. */
    private static final int DIGITS = StreamReadConstraints.DEFAULT_MAX_NUM_LEN;

    private final boolean required;
    private final String expected;
    private final Function<BigDecimal, N> convert;

    Exact(boolean required, String expected, Function<BigDecimal, N> convert) {
      this.required = required;
      this.expected = expected;
      this.convert = convert;
    }

    @Override
    public N deserialize(JsonParser in, DeserializationContext context) throws IOException {
      if (!in.currentToken().isScalarValue() || in.getTextLength() > DIGITS) {
        throw new Refusal(in, "must be " + expected);
      }
      try {
        BigDecimal number = new BigDecimal(in.getText());
        if (Math.abs((long) number.scale()) > DIGITS) {
          throw new Refusal(in, "has an exponent that is out of range");
        }
        return convert.apply(number);
      } catch (ArithmeticException | NumberFormatException e) {
        throw new Refusal(in, "must be " + expected);
      }
    }

    @Override
    public @Nullable N getNullValue(DeserializationContext context) throws Refusal {
      if (required) {
        throw new Refusal(context.getParser(), "is missing or null");
      }
      return null;
    }
  }

  private static final class Modifier extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    private final transient TimeRules times;

    Modifier(TimeRules times) {
      this.times = times;
    }

    @Override
    public JsonDeserializer<?> modifyDeserializer(
        DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> deserializer) {
      Class<?> type = bean.getBeanClass();
      if (Date.class.isAssignableFrom(type) || Calendar.class.isAssignableFrom(type)) {
        throw new IllegalArgumentException(
            "a %s would guess at units and zones. Use an Instant.".formatted(type.getName()));
      }
      boolean time = type.getPackageName().equals("java.time") && type != Year.class;
      return time ? new StrictTime(deserializer, times) : deserializer;
    }

    /** Only a constructor learns that a field was missing; a setter is simply never called. */
    @Override
    public BeanDeserializerBuilder updateBuilder(
        DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
      builder
          .getProperties()
          .forEachRemaining(
              property -> {
                if (property.getType().isPrimitive() && !(property instanceof CreatorProperty)) {
                  throw new IllegalArgumentException(
                      "a missing '%s' would be read as 0 or false. Use a record, or a boxed type."
                          .formatted(property.getName()));
                }
              });
      return builder;
    }
  }
}
