package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdSerializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Writes a set's elements in the order of their JSON, since its own order varies by process. */
final class SortedSets extends StdSerializer<Set<?>> {
  private static final long serialVersionUID = 1L;

  private SortedSets() {
    super(Set.class, false);
  }

  static SimpleModule module() {
    return new SimpleModule("sorted-sets").addSerializer(new SortedSets());
  }

  @Override
  public void serialize(Set<?> set, JsonGenerator out, SerializerProvider provider)
      throws IOException {
    List<byte[]> elements = new ArrayList<>();
    for (Object element : set) {
      elements.add(((ObjectMapper) out.getCodec()).writeValueAsBytes(element));
    }
    elements.sort(Arrays::compareUnsigned);
    out.writeStartArray();
    for (byte[] element : elements) {
      out.writeRawValue(new String(element, UTF_8));
    }
    out.writeEndArray();
  }
}
