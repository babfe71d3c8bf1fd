package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A value in the usual JSON, which is printable ASCII with no escapes, as a place in its text.
 * Finding those places costs much less than setting up a parser. It refuses nothing: for any other
 * text there is no value, and Jackson then reads it or says what is wrong.
 */
public final class PlainJson {
  private static final int MOST_BYTES = 8 << 10;

  final byte[] bytes;

  /** Where its name lies, without the quotation marks, if it is a field. */
  int nameFrom;

  int nameTo;

  /** Where it lies, with any quotation marks or brackets. */
  int from;

  int to;

  @Nullable PlainJson first;
  @Nullable PlainJson next;

  /** An object's fields again, in the order of their names. */
  @Nullable PlainJson firstByName;

  @Nullable PlainJson nextByName;

  PlainJson(byte[] bytes) {
    this.bytes = bytes;
  }

  /** The object that a record is, if it is small and plain. */
  static @Nullable PlainJson of(byte[] bytes) {
    return bytes.length <= MOST_BYTES ? new PlainScanner(bytes, 0).lastObject() : null;
  }

  /** Its first field or element. */
  public @Nullable PlainJson first() {
    return first;
  }

  /** The field or element after it. */
  public @Nullable PlainJson next() {
    return next;
  }

  public boolean isNamed(String name) {
    return spells(nameFrom, nameTo, name);
  }

  String name() {
    return new String(bytes, nameFrom, nameTo - nameFrom, ISO_8859_1);
  }

  JsonNodeType type() {
    return switch (bytes[from]) {
      case '"' -> JsonNodeType.STRING;
      case '{' -> JsonNodeType.OBJECT;
      case '[' -> JsonNodeType.ARRAY;
      case 't', 'f' -> JsonNodeType.BOOLEAN;
      case 'n' -> JsonNodeType.NULL;
      default -> JsonNodeType.NUMBER;
    };
  }

  public boolean isText() {
    return bytes[from] == '"';
  }

  /** The string that it is, unless it is none or has a space at an end, which a rule may trim. */
  public @Nullable String text() {
    return isText() && bytes[from + 1] != ' ' && bytes[to - 2] != ' ' ? anyText() : null;
  }

  /** Like {@link #text()}, but returns {@code likely} itself if it is that. */
  public @Nullable String text(@Nullable String likely) {
    return likely != null && isText() && spells(from + 1, to - 1, likely) ? likely : text();
  }

  /** The characters of the string that it is, if it is one. */
  public @Nullable ByteBuffer characters() {
    return isText() ? ByteBuffer.wrap(bytes, from + 1, to - from - 2) : null;
  }

  /** The number that it is, if it is one. */
  public @Nullable BigDecimal number() {
    return type() == JsonNodeType.NUMBER ? decimal() : null;
  }

  /** Whether it is a number with no point and no exponent. Any such fits a long. */
  boolean isWhole() {
    int at = bytes[from] == '-' ? from + 1 : from;
    while (at < to && PlainScanner.isDigit(bytes[at])) {
      at++;
    }
    return at == to;
  }

  /** The digits of a number as one, up to any exponent. */
  long digits() {
    long digits = 0;
    for (int at = from; at < to && bytes[at] <= '9'; at++) {
      digits = bytes[at] < '0' ? digits : 10 * digits + bytes[at] - '0';
    }
    return bytes[from] == '-' ? -digits : digits;
  }

  BigDecimal decimal() {
    int scale = 0;
    for (int at = from; at < to; at++) {
      if (bytes[at] > '9') {
        return new BigDecimal(new String(bytes, from, to - from, ISO_8859_1));
      }
      scale = bytes[at] == '.' ? to - at - 1 : scale;
    }
    return BigDecimal.valueOf(digits(), scale);
  }

  boolean isTrue() {
    return bytes[from] == 't';
  }

  JsonNode tree() {
    return switch (type()) {
      case STRING -> TextNode.valueOf(anyText());
      case NUMBER -> isWhole() ? wholeNode(digits()) : DecimalNode.valueOf(decimal());
      case BOOLEAN -> BooleanNode.valueOf(isTrue());
      case OBJECT -> {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (PlainJson field = first; field != null; field = field.next) {
          object.set(field.name(), field.tree());
        }
        yield object;
      }
      case ARRAY -> {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (PlainJson element = first; element != null; element = element.next) {
          array.add(element.tree());
        }
        yield array;
      }
      default -> NullNode.instance;
    };
  }

  private static JsonNode wholeNode(long value) {
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }

  private String anyText() {
    return new String(bytes, from + 1, to - from - 2, ISO_8859_1);
  }

  private boolean spells(int start, int end, String text) {
    if (end - start != text.length()) {
      return false;
    }
    for (int at = start; at < end; at++) {
      if (bytes[at] != text.charAt(at - start)) {
        return false;
      }
    }
    return true;
  }
}
