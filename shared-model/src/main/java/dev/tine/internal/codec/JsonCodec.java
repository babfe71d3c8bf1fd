package dev.tine.internal.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.tine.Codec;
import java.io.IOException;

/**
 * A value as JSON. Annotations and getters are ignored and fields and sets are sorted, so that the
 * bytes depend on nothing but the value and the {@link Shape} in the name.
 */
public final class JsonCodec<T> implements Codec<T> {
  private final Class<T> type;
  private final String name;

  private final ObjectMapper mapper =
      JsonMapper.builder(
              JsonFactory.builder()
                  // The reader has no tighter limits than the writer. A stored value that could
                  // not be read back would make its key unusable.
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNumberLength(Integer.MAX_VALUE)
                          .maxNameLength(Integer.MAX_VALUE)
                          .build())
                  .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                  .build())
          .addModules(
              new Jdk8Module(), new JavaTimeModule(), Timestamps.instants(), SortedSets.module())
          .accessorNaming(new ComponentsOnly())
          .enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
          .enable(MapperFeature.REQUIRE_SETTERS_FOR_GETTERS)
          .disable(MapperFeature.SORT_CREATOR_PROPERTIES_FIRST, MapperFeature.USE_ANNOTATIONS)
          .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
          .enable(
              SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS,
              SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
          .disable(
              SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
              SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .build();

  public JsonCodec(Class<T> type) {
    this.type = type;

    this.name = "json:" + Shape.of(type, mapper.getTypeFactory());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public byte[] encode(T value) {
    try {
      return mapper.writeValueAsBytes(requireNonNull(value));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "A " + type.getSimpleName() + " cannot be stored: " + e.getOriginalMessage(), e);
    }
  }

  @Override
  public T decode(byte[] bytes) {
    try {
      return mapper.readValue(bytes, type);
    } catch (IOException e) {
      throw new IllegalArgumentException("A stored value is not a " + type.getName() + ".", e);
    }
  }
}
