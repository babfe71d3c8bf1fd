package dev.tine.internal.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.tine.Spelling;
import dev.tine.internal.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads incoming JSON, and refuses whatever could be read as another number than was meant. */
final class StrictJson {
  /** More than a record can hold, and few enough that their tree fits a small heap. */
  private static final int TOKENS = Limits.RECORD_BYTES;

  private final TextDecoder text = new TextDecoder();
  private final ObjectMapper mapper;
  private final ObjectReader trees;

  StrictJson() {
    this(TimeRules.OFFSET_ONLY, Spelling.VERBATIM);
  }

  StrictJson(TimeRules times, Spelling spelling) {
    mapper =
        JsonMapper.builder(
                JsonFactory.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder()
                            .maxNestingDepth(Limits.JSON_DEPTH)
                            .maxTokenCount(TOKENS)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                    // Jackson's table of field names is turned off. Producers choose those
                    // names, and the table would keep them in memory long after their records.
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .addModules(
                new Jdk8Module(),
                new JavaTimeModule(),
                Timestamps.module(),
                StrictText.module(spelling),
                StrictScalars.module(times))
            .enable(
                DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(
                DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    trees = mapper.readerFor(JsonNode.class);
  }

  /** Fails now for a type that could never be read, rather than once for every record. */
  ObjectReader readerFor(Class<?> type) {
    try {
      context().findRootValueDeserializer(mapper.constructType(type));
    } catch (JsonMappingException e) {
      throw new IllegalArgumentException(
          "JSON cannot be read as " + type.getName() + ": " + e.getOriginalMessage(), e);
    }
    return mapper.readerFor(type);
  }

  /** What Jackson knows of how a type is read. */
  RecordType describe(Class<?> type) {
    return new RecordType(context(), mapper.constructType(type));
  }

  private DefaultDeserializationContext context() {
    return ((DefaultDeserializationContext) mapper.getDeserializationContext())
        .createDummyInstance(mapper.getDeserializationConfig());
  }

  /** Reads the value of one field of a record that has been read as a tree. */
  Object readField(ObjectReader reader, String name, JsonNode value) {
    try {
      Object read = reader.readValue(value);
      if (read == null) {
        throw new IllegalArgumentException("Field '" + name + "' is empty.");
      }
      return read;
    } catch (JsonProcessingException e) {
      JsonMappingException named = JsonMappingException.wrapWithPath(e, value, name);
      throw new IllegalArgumentException(JsonErrors.describe(named), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Object read(ObjectReader reader, byte[] bytes) {
    try (JsonParser in = reader.createParser(text.decode(bytes))) {
      if (in.nextToken() == null) {
        throw new IllegalArgumentException("The record is empty, not JSON.");
      }
      Object value = reader.readValue(in);
      if (value == null) {
        throw new IllegalArgumentException("The record is null.");
      }
      if (in.nextToken() != null) {
        throw new IllegalArgumentException("The record goes on after its JSON value.");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(JsonErrors.describe(e), e);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("The record holds a number that is out of range.", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JsonNode tree(byte[] bytes) {
    JsonNode plain = PlainJson.tree(bytes);
    return plain == null ? (JsonNode) read(trees, bytes) : plain;
  }

  byte[] write(JsonNode tree) {
    try {
      return mapper.writeValueAsBytes(tree);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
