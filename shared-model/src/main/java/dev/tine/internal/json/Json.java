package dev.tine.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.TreeNode;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of replies. The JDK's own types are streamed, with no mapper and no reflection, which
 * keeps cold starts short; only users' types go through {@link ReplyMapper}.
 */
public final class Json {
  static final JsonFactory FACTORY = new JsonFactory();

  /** Past this scale a decimal's plain form is mostly zeros, and may be a gigabyte of them. */
  private static final int PLAIN_SCALE = 10_000;

  /** A value that is JSON already. */
  public record Text(String json) {}

  private Json() {}

  /**
   * Writes a value. Decimals are plain strings, since most readers of JSON round numbers; enums and
   * times are their names and ISO texts; bytes are base64; a map's entry is a key and a value.
   *
   * @throws IllegalArgumentException if the value has no JSON form
   */
  public static String write(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(value, out);
    } catch (IOException e) {
      throw noForm(e);
    }
    return text.toString();
  }

  static IllegalArgumentException noForm(IOException cause) {
    return new IllegalArgumentException("A value has no JSON form: " + cause.getMessage(), cause);
  }

  /**
   * The fields of a DRPC tuple: a record's components, a list's elements, an entry's key and value,
   * or else the value alone.
   */
  public static List<@Nullable Object> tuple(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return new ArrayList<>(list);
    }
    if (value instanceof Map.Entry<?, ?> entry) {
      return Arrays.asList(entry.getKey(), entry.getValue());
    }
    return value instanceof Record record ? components(record) : Collections.singletonList(value);
  }

  /**
   * Reads an array of strings, numbers and booleans as their texts, and nulls as null.
   *
   * @throws IllegalArgumentException for anything else
   */
  public static List<@Nullable String> texts(String jsonArray) {
    try (JsonParser in = FACTORY.createParser(jsonArray)) {
      if (in.nextToken() != JsonToken.START_ARRAY) {
        throw notTexts(null);
      }
      List<@Nullable String> texts = new ArrayList<>();
      for (JsonToken token = in.nextToken(); token != JsonToken.END_ARRAY; token = in.nextToken()) {
        if (!token.isScalarValue()) {
          throw notTexts(null);
        }
        texts.add(token == JsonToken.VALUE_NULL ? null : in.getText());
      }
      if (in.nextToken() != null) {
        throw notTexts(null);
      }
      return texts;
    } catch (IOException e) {
      throw notTexts(e);
    }
  }

  private static IllegalArgumentException notTexts(@Nullable Exception cause) {
    return new IllegalArgumentException(
        "Expected a JSON array of texts, such as [\"acme\",\"2026-03\"].", cause);
  }

  static void write(@Nullable Object value, JsonGenerator out) throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Long || value instanceof Integer) {
      out.writeNumber(((Number) value).longValue());
    } else if (value instanceof Text text) {
      out.writeRawValue(text.json());
    } else if (isText(value)) {
      out.writeString(text(value));
    } else if (value instanceof Boolean || value instanceof Number || value instanceof byte[]) {
      // A generator without a mapper writes the JDK's scalars itself.
      out.writeObject(value);
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName(text(entry.getKey()));
        write(entry.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof Iterable<?> elements && !iteratesItsParts(value)) {
      out.writeStartArray();
      for (Object element : elements) {
        write(element, out);
      }
      out.writeEndArray();
    } else if (value instanceof Map.Entry<?, ?> entry) {
      writeEntry(entry, out);
    } else if (value instanceof Optional<?> optional) {
      write(optional.orElse(null), out);
    } else {
      ReplyMapper.write(value, out);
    }
  }

  static void writeEntry(Map.Entry<?, ?> entry, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeFieldName("key");
    write(entry.getKey(), out);
    out.writeFieldName("value");
    write(entry.getValue(), out);
    out.writeEndObject();
  }

  /** Whether it is one value, though it can be iterated. */
  private static boolean iteratesItsParts(Object value) {
    return value instanceof TreeNode || value instanceof Path;
  }

  private static boolean isText(Object value) {
    return value instanceof CharSequence
        || value instanceof BigDecimal
        || value instanceof Enum<?>
        || value instanceof TemporalAccessor
        || value instanceof Duration
        || value instanceof ZoneId
        || value instanceof UUID;
  }

  static String text(@Nullable Object value) {
    if (value instanceof BigDecimal decimal) {
      boolean plain = Math.abs((long) decimal.scale()) <= PLAIN_SCALE;
      return plain ? decimal.toPlainString() : decimal.toString();
    }
    return value instanceof Enum<?> constant ? constant.name() : String.valueOf(value);
  }

  private static List<@Nullable Object> components(Record record) {
    List<@Nullable Object> values = new ArrayList<>();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      Method accessor = component.getAccessor();
      try {
        accessor.setAccessible(true);
        values.add(accessor.invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException("Cannot read " + accessor + ".", e);
      }
    }
    return values;
  }
}
