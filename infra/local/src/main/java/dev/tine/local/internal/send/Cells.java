package dev.tine.local.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tine.internal.codec.Field;
import dev.tine.internal.codec.PlainText;
import java.util.Optional;

/**
 * Turns text into the JSON value that its field takes.
 *
 * @param timesAreText whether a time that looks like a number is left for --time-format to read
 */
record Cells(CsvNumbers numbers, boolean timesAreText) {
  /** An empty cell is a missing field. */
  void put(ObjectNode record, Field field, String cell, long line) {
    if (!cell.isEmpty()) {
      Records.put(record, field.path(), value(field.kind(), cell, line));
    }
  }

  /** A cell that is not of its field's kind stays text, and the stream says what is wrong. */
  private JsonNode value(Field.Kind kind, String cell, long line) {
    Optional<JsonNode> typed =
        switch (kind) {
          case TEXT -> Optional.empty();
          case NUMBER, TIME -> number(cell, line);
          case INSTANT -> timesAreText ? Optional.empty() : number(cell, line);
          case BOOLEAN -> bool(PlainText.trimmed(cell));
          case JSON -> Records.parse(cell).filter(JsonNode::isContainerNode);
        };
    return typed.orElseGet(() -> TextNode.valueOf(cell));
  }

  private Optional<JsonNode> number(String cell, long line) {
    return numbers.read(PlainText.trimmed(cell), line).map(DecimalNode::valueOf);
  }

  private static Optional<JsonNode> bool(String cell) {
    return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")
        ? Optional.of(BooleanNode.valueOf(Boolean.parseBoolean(cell)))
        : Optional.empty();
  }
}
