package dev.tine.local.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.internal.codec.Field;
import dev.tine.internal.codec.PlainText;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.send.ReadOptions.DecimalMark;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/**
 * JSON whose fields are checked, and mended as the user has asked. A record that needs no change
 * goes as it was written, and so does one that is not an object.
 */
final class JsonRecords implements Format {
  private final Format.Json values;
  private final List<Field> fields;
  private final ReadOptions.Values options;
  private final Consumer<String> notes;
  private final List<Template> templates;
  private final FieldReaders readers;
  private final Cells cells;
  private final Set<String> neverSeen = new LinkedHashSet<>();
  private long number;

  JsonRecords(
      Format.Json values, List<Field> fields, ReadOptions.Values options, Consumer<String> notes) {
    this.values = values;
    this.fields = fields;
    this.options = options;
    this.notes = notes;
    this.templates = Template.all(options.templates(), new FieldNames(fields));
    this.readers = new FieldReaders(fields, options, false);
    this.cells =
        new Cells(
            new CsvNumbers(Optional.of(DecimalMark.POINT), ','), options.timeFormat().isPresent());
    templates.forEach(template -> neverSeen.addAll(template.names()));
  }

  @Override
  public void read(TextFile text, ObjLongConsumer<String> records) throws IOException {
    values.read(text, (record, line) -> records.accept(mended(record, line), line));
    if (number > 0 && !neverSeen.isEmpty()) {
      throw new CommandFailure(
          "No record has a field '%s', which --set names. Nothing was sent."
              .formatted(neverSeen.iterator().next()));
    }
    readers.finish(notes);
  }

  private String mended(String text, long line) {
    number++;
    if (!(Records.parse(text).orElse(null) instanceof ObjectNode record)) {
      return text;
    }
    boolean changed = dropNulls(record) || !templates.isEmpty();
    List<String> texts =
        templates.stream().map(set -> set.fill(name -> text(record, name), number)).toList();
    for (int i = 0; i < texts.size(); i++) {
      Records.remove(record, templates.get(i).field().path());
      cells.put(record, templates.get(i).field(), texts.get(i), line);
    }
    changed |= readers.mend(record, line);
    return changed ? record.toString() : text;
  }

  private boolean dropNulls(ObjectNode record) {
    List<Field> nulls =
        fields.stream().filter(field -> isNull(Records.get(record, field.path()))).toList();
    nulls.forEach(field -> Records.remove(record, field.path()));
    return !nulls.isEmpty();
  }

  private boolean isNull(JsonNode value) {
    return value.isTextual() && options.nulls().contains(value.asText());
  }

  /** A field by its name, or by a path with dots. 8001.0 and 8001 give the same text. */
  private String text(ObjectNode record, String name) {
    JsonNode value =
        record.has(name) ? record.get(name) : Records.get(record, List.of(name.split("\\.", -1)));
    if (!value.isMissingNode()) {
      neverSeen.remove(name);
    }
    if (value.isFloatingPointNumber()) {
      return PlainText.of(value.decimalValue()).orElseGet(value::asText);
    }
    if (value.isContainerNode()) {
      return value.toString();
    }
    return value.isNull() || isNull(value) ? "" : value.asText();
  }
}
