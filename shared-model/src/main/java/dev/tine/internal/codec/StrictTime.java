package dev.tine.internal.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import dev.tine.internal.codec.StrictScalars.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a time that is a number, or has no offset, only if the decoder has been told how. */
final class StrictTime extends DelegatingDeserializer {
  private static final long serialVersionUID = 1L;

  private static final Set<Class<?>> INSTANTS =
      Set.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class);
  private static final Pattern NUMBER = Pattern.compile("\\s*-?[0-9.]+\\s*");
  private static final Pattern NO_OFFSET = Pattern.compile("[0-9-]{10}[Tt ][0-9:.]+");
  private static final BigDecimal YEAR_1 = BigDecimal.valueOf(-62_135_596_800L);
  private static final BigDecimal YEAR_10000 = BigDecimal.valueOf(253_402_300_800L);
  private static final int NANO_DIGITS = 9;

  private final transient TimeRules rules;

  StrictTime(JsonDeserializer<?> time, TimeRules rules) {
    super(time);
    this.rules = rules;
  }

  boolean readsInstants() {
    return INSTANTS.contains(handledType());
  }

  boolean needsOffset() {
    return rules.equals(TimeRules.OFFSET_ONLY);
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> time) {
    return new StrictTime(time, rules);
  }

  /** A field's own pattern may be all digits, which must not be taken for a count since 1970. */
  @Override
  public JsonDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) throws JsonMappingException {
    JsonDeserializer<?> time = super.createContextual(context, property);
    return findFormatOverrides(context, property, handledType()).hasPattern()
        ? new StrictTime(time.getDelegatee(), TimeRules.OFFSET_ONLY)
        : time;
  }

  @Override
  public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
    boolean text = in.hasToken(JsonToken.VALUE_STRING);
    if (readsInstants()) {
      if (in.currentToken().isNumeric() || (text && isNumber(in.getText()))) {
        return typed(sinceEpoch(in, context).atZone(ZoneOffset.UTC));
      }
      if (text && rules.zone().isPresent() && NO_OFFSET.matcher(in.getText().strip()).matches()) {
        return typed(local(in, rules.zone().get()));
      }
    }
    if (!text) {
      throw new Refusal(in, "must be ISO 8601 text");
    }
    return super.deserialize(in, context);
  }

  private static boolean isNumber(String text) {
    return text.indexOf(':') < 0 && NUMBER.matcher(text).matches();
  }

  private Instant sinceEpoch(JsonParser in, DeserializationContext context) throws IOException {
    if (rules.unit().isEmpty()) {
      throw new Refusal(
          in,
          "must be ISO 8601 text; give the decoder Times.epoch(unit) to read a count since 1970");
    }
    TimeUnit unit = rules.unit().get();
    String expected = "a number of " + unit.name().toLowerCase(Locale.ROOT) + " since 1970";
    BigDecimal seconds =
        new StrictScalars.Exact<BigDecimal>(true, expected, Function.identity())
            .deserialize(in, context)
            .multiply(BigDecimal.valueOf(unit.toNanos(1), NANO_DIGITS));
    if (seconds.compareTo(YEAR_1) < 0 || seconds.compareTo(YEAR_10000) >= 0) {
      throw new Refusal(in, "is outside the years 1 to 9999 as " + expected);
    }
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return Instant.ofEpochSecond(
        whole.longValue(), seconds.subtract(whole).movePointRight(NANO_DIGITS).longValue());
  }

  private static ZonedDateTime local(JsonParser in, ZoneId zone) throws IOException {
    LocalDateTime time;
    try {
      time = LocalDateTime.parse(in.getText().strip(), Timestamps.LOCAL);
    } catch (DateTimeParseException e) {
      throw new Refusal(in, "must be a valid time, such as 2026-03-01T10:00:00");
    }
    int offsets = zone.getRules().getValidOffsets(time).size();
    if (offsets != 1) {
      throw new Refusal(
          in,
          "needs an offset, since clocks in %s %s"
              .formatted(zone, offsets == 0 ? "skip " + time : "show " + time + " twice"));
    }
    return time.atZone(zone);
  }

  private Object typed(ZonedDateTime time) {
    if (handledType() == Instant.class) {
      return time.toInstant();
    }
    return handledType() == OffsetDateTime.class ? time.toOffsetDateTime() : time;
  }
}
