package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Arrays;
import java.util.Map;

/**
 * Writes the one spelling that all JSON of the same meaning shares: ASCII with no white space, with
 * sorted fields, and with numbers that have no trailing zeros. Digests of it are stored.
 */
final class CanonicalJson {
  private final StrictJson json;
  private byte[] bytes = new byte[256];
  private int size;

  private CanonicalJson(StrictJson json) {
    this.json = json;
  }

  static byte[] of(JsonNode value, StrictJson json) {
    CanonicalJson out = new CanonicalJson(json);
    out.value(value);
    return Arrays.copyOf(out.bytes, out.size);
  }

  private void value(JsonNode value) {
    switch (value.getNodeType()) {
      case OBJECT -> object(value);
      case ARRAY -> array(value);
      case STRING -> text(value.textValue());
      case NUMBER -> ascii(value.decimalValue().stripTrailingZeros().toString());
      default -> ascii(value.asText());
    }
  }

  private void object(JsonNode object) {
    String[] names = new String[object.size()];
    int count = 0;
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      names[count++] = field.getKey();
    }
    Arrays.sort(names);
    add('{');
    for (int i = 0; i < names.length; i++) {
      if (i > 0) {
        add(',');
      }
      text(names[i]);
      add(':');
      value(object.path(names[i]));
    }
    add('}');
  }

  private void array(JsonNode array) {
    add('[');
    for (int i = 0; i < array.size(); i++) {
      if (i > 0) {
        add(',');
      }
      value(array.path(i));
    }
    add(']');
  }

  private void text(String text) {
    int length = text.length();
    byte[] out = reserve(length + 2);
    int at = size;
    out[at++] = '"';
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        add(json.write(TextNode.valueOf(text)));
        return;
      }
      out[at++] = (byte) c;
    }
    out[at++] = '"';
    size = at;
  }

  private void ascii(String text) {
    add(text.getBytes(ISO_8859_1));
  }

  private void add(byte[] more) {
    System.arraycopy(more, 0, reserve(more.length), size, more.length);
    size += more.length;
  }

  private void add(char c) {
    reserve(1)[size++] = (byte) c;
  }

  private byte[] reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
    return bytes;
  }
}
