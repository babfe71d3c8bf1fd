package dev.tine.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.util.Map;

/** Writes users' own types into replies. It is a class apart so that it loads only for those. */
final class ReplyMapper {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new Jdk8Module())
          .addModule(
              new SimpleModule("replies")
                  .addSerializer(BigDecimal.class, new AsText())
                  .addSerializer(TemporalAccessor.class, new AsText())
                  .addSerializer(Duration.class, new AsText())
                  .addSerializer(Period.class, new AsText())
                  .addSerializer(ZoneId.class, new AsText())
                  .addSerializer(Map.Entry.class, new AsEntry()))
          .build();

  private ReplyMapper() {}

  static void write(Object value, JsonGenerator out) throws IOException {
    MAPPER.writeValue(out, value);
  }

  private static final class AsText extends JsonSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeString(Json.text(value));
    }
  }

  private static final class AsEntry extends JsonSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      Json.writeEntry((Map.Entry<?, ?>) value, out);
    }
  }
}
