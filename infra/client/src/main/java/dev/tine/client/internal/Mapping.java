package dev.tine.client.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.tine.client.TineClientException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Objects;

/** Between JSON and a program's own types, with no number rounded and no null read as zero. */
public final class Mapping {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .addModules(new JavaTimeModule(), new Jdk8Module())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .build();

  private Mapping() {}

  public static String write(Object value) {
    try {
      return JSON.writeValueAsString(Objects.requireNonNull(value, "The value is null."));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("The value has no JSON form: " + e.getMessage(), e);
    }
  }

  /** A DRPC tuple as a record of its fields, or else as its only field. */
  public static <T> T tuple(JsonNode fields, Class<T> type) {
    RecordComponent[] components = type.getRecordComponents();
    int expected = components == null ? 1 : components.length;
    if (!fields.isArray() || fields.size() != expected) {
      throw new TineClientException(
          0,
          "The tuple %.200s does not have the %d field%s of %s."
              .formatted(fields, expected, expected == 1 ? "" : "s", type.getName()),
          null);
    }
    if (components == null) {
      return value(fields.get(0), type);
    }
    Object[] values = new Object[expected];
    Arrays.setAll(values, i -> read(fields.get(i), components[i].getGenericType()));
    try {
      Constructor<T> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return canonical.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw unfit(fields, type, Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  @SuppressWarnings("unchecked") // Class.cast would refuse the box of a primitive type.
  public static <T> T value(JsonNode json, Class<T> type) {
    return (T) read(json, type);
  }

  private static Object read(JsonNode json, Type type) {
    try {
      return JSON.treeToValue(json, JSON.constructType(type));
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw unfit(json, type, e);
    }
  }

  private static TineClientException unfit(JsonNode json, Type type, Throwable cause) {
    return new TineClientException(
        0,
        "The reply has %.200s, which does not fit %s.".formatted(json, type.getTypeName()),
        cause);
  }
}
