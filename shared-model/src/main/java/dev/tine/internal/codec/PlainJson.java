package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual event, a small object in ASCII with no escapes or exponents, without the cost of
 * setting up a parser for it. It refuses nothing: for any other text each method returns null, and
 * Jackson then reads it or says what is wrong.
 */
final class PlainJson {
  private static final int MOST_BYTES = 8 << 10;
  private static final int DEEPEST = 8;
  private static final int MOST_DIGITS = 18;

  private final byte[] bytes;
  private int at;

  private PlainJson(byte[] bytes) {
    this.bytes = bytes;
  }

  static @Nullable JsonNode tree(byte[] bytes) {
    PlainJson in = new PlainJson(bytes);
    JsonNode tree = bytes.length <= MOST_BYTES && in.skip('{') ? in.object(1) : null;
    in.skipSpace();
    return in.at == bytes.length ? tree : null;
  }

  private @Nullable JsonNode value(int depth) {
    skipSpace();
    if (at == bytes.length || depth == DEEPEST) {
      return null;
    }
    return switch (bytes[at++]) {
      case '"' -> TextNode.valueOf(text());
      case '{' -> object(depth + 1);
      case '[' -> array(depth + 1);
      case 't' -> word("rue", BooleanNode.TRUE);
      case 'f' -> word("alse", BooleanNode.FALSE);
      case 'n' -> word("ull", NullNode.instance);
      default -> number(at - 1);
    };
  }

  private @Nullable JsonNode object(int depth) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    if (skip('}')) {
      return object;
    }
    do {
      String name = skip('"') ? text() : null;
      JsonNode value = name != null && skip(':') ? value(depth) : null;
      if (value == null || object.replace(name, value) != null) {
        return null;
      }
    } while (skip(','));
    return skip('}') ? object : null;
  }

  private @Nullable JsonNode array(int depth) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    if (skip(']')) {
      return array;
    }
    do {
      JsonNode value = value(depth);
      if (value == null) {
        return null;
      }
      array.add(value);
    } while (skip(','));
    return skip(']') ? array : null;
  }

  private @Nullable String text() {
    byte[] in = bytes;
    int start = at;
    for (int i = start; i < in.length && in[i] >= ' ' && in[i] != '\\'; i++) {
      if (in[i] == '"') {
        at = i + 1;
        return new String(in, start, i - start, ISO_8859_1);
      }
    }
    return null;
  }

  private @Nullable JsonNode number(int start) {
    boolean negative = bytes[start] == '-';
    int first = negative ? start + 1 : start;
    int point = -1;
    long digits = 0;
    for (at = first; at < bytes.length; at++) {
      if (bytes[at] >= '0' && bytes[at] <= '9') {
        digits = 10 * digits + bytes[at] - '0';
      } else if (bytes[at] == '.' && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    int whole = (point < 0 ? at : point) - first;
    if (whole == 0
        || (whole > 1 && bytes[first] == '0')
        || point == at - 1
        || at - first > MOST_DIGITS) {
      return null;
    }
    long value = negative ? -digits : digits;
    if (point >= 0) {
      return DecimalNode.valueOf(BigDecimal.valueOf(value, at - point - 1));
    }
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }

  private @Nullable JsonNode word(String rest, JsonNode value) {
    for (int i = 0; i < rest.length(); i++) {
      if (at == bytes.length || bytes[at++] != rest.charAt(i)) {
        return null;
      }
    }
    return value;
  }

  /** Passes over the next token if it is this one. */
  private boolean skip(char token) {
    skipSpace();
    if (at < bytes.length && bytes[at] == token) {
      at++;
      return true;
    }
    return false;
  }

  private void skipSpace() {
    while (at < bytes.length
        && bytes[at] <= ' '
        && (bytes[at] == ' ' || bytes[at] == '\n' || bytes[at] == '\r' || bytes[at] == '\t')) {
      at++;
    }
  }
}
