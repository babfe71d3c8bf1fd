package dev.tine.local.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tine.internal.codec.Field;
import dev.tine.internal.codec.PlainText;
import dev.tine.local.internal.client.CommandFailure;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Keeps one name from becoming two keys. It changes a spelling only if the user asks, since the
 * stream may have counted the other one.
 */
final class TextField implements FieldReader {
  private static final Pattern WHOLE = Pattern.compile("-?[0-9]+");
  private static final Pattern POINT_ZERO = Pattern.compile("-?(0|[1-9][0-9]{0,14})\\.0");

  /** How a spreadsheet saves a long id that it has taken for a number. */
  private static final Pattern ROUNDED = Pattern.compile("[1-9]([.,][0-9]+)?E\\+[0-9]{2}");

  private final Field field;
  private final boolean normalize;
  private final boolean cells;
  private final LookAlikes lookAlikes = new LookAlikes();
  private boolean hasWhole;
  private long pointZeroLine;
  private String pointZero = "";

  /**
   * @param cells whether the values are a table's, in which a number cannot be told from text
   */
  TextField(Field field, boolean normalize, boolean cells) {
    this.field = field;
    this.normalize = normalize;
    this.cells = cells;
  }

  @Override
  public JsonNode read(JsonNode value, long line) {
    if (value.isFloatingPointNumber()) {
      return number(value, line);
    }
    if (!value.isTextual()) {
      return value;
    }
    String text = normalize ? PlainText.of(value.asText()) : value.asText();
    Optional<String> oddity = field.strict() ? PlainText.oddity(text) : Optional.empty();
    if (oddity.isPresent()) {
      throw odd(line, text, oddity.get());
    }
    lookAlikes.add(text, line);
    return TextNode.valueOf(cells ? cell(text, line) : text);
  }

  private JsonNode number(JsonNode value, long line) {
    Optional<String> plain = PlainText.of(value.decimalValue());
    if (plain.isEmpty()) {
      if (field.strict()) {
        throw rounded(line, value.asText());
      }
      return value;
    }
    if (plain.get().equals(value.asText())) {
      return value;
    }
    if (!normalize) {
      throw odd(line, value.asText(), "is a number, and as text is not '" + plain.get() + "'");
    }
    // It stays a number, so that the record is a copy of one that spelled it plainly.
    return JsonNodeFactory.instance.rawValueNode(new RawValue(plain.get()));
  }

  private String cell(String text, long line) {
    if (field.strict() && ROUNDED.matcher(text).matches()) {
      throw rounded(line, text);
    }
    hasWhole = hasWhole || WHOLE.matcher(text).matches();
    if (POINT_ZERO.matcher(text).matches()) {
      if (normalize) {
        return text.substring(0, text.length() - ".0".length());
      } else if (pointZero.isEmpty()) {
        pointZero = text;
        pointZeroLine = line;
      }
    }
    return text;
  }

  /** 2.0 may be a version, but hardly in a column that has whole numbers too. */
  @Override
  public void finish(Consumer<String> notes) {
    if (!pointZero.isEmpty() && hasWhole) {
      throw odd(pointZeroLine, pointZero, "has a point, where other lines have whole numbers");
    } else if (!pointZero.isEmpty()) {
      notes.accept(
          "Line %d has '%s' for %s, which is sent as that text. --normalize would drop the .0."
              .formatted(pointZeroLine, pointZero, field.name()));
    }
    lookAlikes
        .pair()
        .ifPresent(pair -> notes.accept(pair + " for " + field.name() + ", which count as two."));
  }

  private CommandFailure odd(long line, String text, String oddity) {
    return TextFile.refusal(
        line,
        "has '%.60s' for %s, which %s. One name would count as two. Give --normalize to send the plain spelling, unless the stream has counted this one before"
            .formatted(text, field.name(), oddity));
  }

  private CommandFailure rounded(long line, String text) {
    return TextFile.refusal(
        line,
        "has '%.60s' for %s, a number that may have lost digits. Export it again as text, or fill the field with --set"
            .formatted(text, field.name()));
  }
}
