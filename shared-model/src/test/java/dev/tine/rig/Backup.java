package dev.tine.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.Table;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that a rig has stored, as lines of JSON: items as DynamoDB spells them, and files. */
public final class Backup {
  private Backup() {}

  /** Takes the stores of files by the names that their lines carry. */
  public static List<String> of(Rig rig, Map<String, MemoryFileStore> stores) {
    List<String> lines = new ArrayList<>();
    for (Item item : rig.store.memory.items()) {
      ObjectNode line =
          JsonNodeFactory.instance.objectNode().put("table", item.key().table().name());
      ObjectNode attributes = line.putObject("item");
      ItemFormat.encode(item).forEach((name, value) -> spell(value, attributes.putObject(name)));
      lines.add(line.toString());
    }
    new TreeMap<>(stores)
        .forEach(
            (store, files) ->
                files
                    .names()
                    .forEach(
                        name ->
                            lines.add(
                                JsonNodeFactory.instance
                                    .objectNode()
                                    .put("store", store)
                                    .put("name", name)
                                    .put("B", files.get(name).array())
                                    .toString())));
    return lines;
  }

  public static void restore(List<String> lines, Rig rig, Map<String, MemoryFileStore> stores) {
    for (String text : lines) {
      JsonNode line = Rig.json(text);
      if (line.has("store")) {
        stores.get(line.get("store").asText()).put(line.get("name").asText(), bytes(line));
      } else {
        Map<String, Object> attributes = new TreeMap<>();
        line.get("item")
            .properties()
            .forEach(one -> attributes.put(one.getKey(), value(one.getValue())));
        rig.store.force(ItemFormat.decode(Table.valueOf(line.get("table").asText()), attributes));
      }
    }
  }

  private static void spell(Object value, ObjectNode typed) {
    if (value instanceof Bytes bytes) {
      typed.put("B", bytes.array());
    } else if (value instanceof BigDecimal number) {
      typed.put("N", number.toPlainString());
    } else {
      typed.put("S", (String) value);
    }
  }

  private static Object value(JsonNode typed) {
    if (typed.has("N")) {
      return new BigDecimal(typed.get("N").asText());
    }
    return typed.has("B") ? bytes(typed) : typed.get("S").asText();
  }

  private static Bytes bytes(JsonNode typed) {
    return new Bytes(Base64.getDecoder().decode(typed.get("B").asText()));
  }
}
