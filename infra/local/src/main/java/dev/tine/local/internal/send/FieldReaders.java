package dev.tine.local.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.internal.codec.CloudEventDecoder;
import dev.tine.internal.codec.Field;
import dev.tine.local.internal.client.CommandFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Checks the times and the text of one file's records, and mends them as the user has asked. */
final class FieldReaders {
  private final Map<Field, FieldReader> readers = new LinkedHashMap<>();

  /**
   * @param cells whether the records are made from a table
   */
  FieldReaders(List<Field> fields, ReadOptions.Values options, boolean cells) {
    boolean timesSaid = options.zone().isPresent() || options.timeFormat().isPresent();
    for (Field field : fields) {
      if (field.kind() == Field.Kind.INSTANT && (field.strict() || timesSaid)) {
        readers.put(field, new TimeField(field, options));
      } else if (field.kind() == Field.Kind.TEXT
          && (field.strict() || options.normalize())
          && !field.name().equals(CloudEventDecoder.VERSION)) {
        readers.put(field, new TextField(field, options.normalize(), cells));
      }
    }
    if (timesSaid && readers.values().stream().noneMatch(TimeField.class::isInstance)) {
      throw new CommandFailure(
          "--zone and --time-format are for an Instant, an OffsetDateTime or a ZonedDateTime with no pattern of its own, and the stack names no such field. Nothing was sent.");
    }
    if (options.normalize() && fields.isEmpty()) {
      throw new CommandFailure(
          "--normalize is for the stream's fields, and the stack names none. Nothing was sent.");
    }
  }

  /** Returns whether it has changed the record. */
  boolean mend(ObjectNode record, long line) {
    boolean changed = false;
    for (Map.Entry<Field, FieldReader> reader : readers.entrySet()) {
      JsonNode value = Records.get(record, reader.getKey().path());
      if (value.isTextual() || value.isNumber()) {
        JsonNode read = reader.getValue().read(value, line);
        if (!read.equals(value)) {
          Records.put(record, reader.getKey().path(), read);
          changed = true;
        }
      }
    }
    return changed;
  }

  void finish(Consumer<String> notes) {
    readers.values().forEach(reader -> reader.finish(notes));
  }
}
