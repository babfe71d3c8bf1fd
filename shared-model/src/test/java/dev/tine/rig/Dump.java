package dev.tine.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Items as lines of DynamoDB's JSON, each with its table. */
public final class Dump {
  private Dump() {}

  /** A line's table and attributes. */
  public record Line(Table table, Map<String, Object> attributes) {
    public Item item() {
      return ItemFormat.decode(table, attributes);
    }
  }

  public static List<Line> read(String resource) {
    try (InputStream in = Dump.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), UTF_8).lines().map(Dump::parse).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What deflates to which bytes is the JDK's affair, so those are compared as items. */
  public static void assertWrittenAsStored(List<Line> dump) {
    assertThat(dump)
        .isNotEmpty()
        .allSatisfy(
            line -> {
              Map<String, Object> written = new TreeMap<>(ItemFormat.encode(line.item()));
              assertThat(ItemFormat.decode(line.table(), written)).isEqualTo(line.item());
              written.computeIfPresent("z", (name, bytes) -> line.attributes().get(name));
              assertThat(written).isEqualTo(line.attributes());
            });
  }

  private static Line parse(String text) {
    JsonNode line = Rig.json(text);
    Map<String, Object> attributes = new TreeMap<>();
    line.get("item").properties().forEach(a -> attributes.put(a.getKey(), value(a.getValue())));
    return new Line(Table.valueOf(line.get("table").asText()), attributes);
  }

  private static Object value(JsonNode typed) {
    if (typed.has("N")) {
      return new BigDecimal(typed.get("N").asText());
    }
    return typed.has("B")
        ? new Bytes(Base64.getDecoder().decode(typed.get("B").asText()))
        : typed.get("S").asText();
  }
}
