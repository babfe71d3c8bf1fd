package dev.tine.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;

/** Makes JSON fit for a line of a file and for the body of a message. */
public final class JsonLine {
  private static final JsonFactory FACTORY = new JsonFactory();

  private JsonLine() {}

  /** Returns a text, and throws unless it is one JSON value. */
  public static String checked(String json) {
    try (JsonParser in = FACTORY.createParser(json)) {
      if (in.nextToken() == null || in.skipChildren().nextToken() != null) {
        throw new IllegalArgumentException("A sink takes one JSON value for each tuple.");
      }
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("A sink takes JSON. " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return json;
  }

  /**
   * Puts JSON on one line, and escapes what it allows in a string but UTF-8 or SQS cannot carry.
   */
  public static String escaped(String text) {
    // In JSON a line can end only between tokens.
    String json = text.replace('\n', ' ').replace('\r', ' ');
    for (int i = 0; i < json.length(); i++) {
      if (json.charAt(i) >= Character.MIN_SURROGATE) {
        StringBuilder out = new StringBuilder();
        json.codePoints().forEach(c -> append(c, out));
        return out.toString();
      }
    }
    return json;
  }

  private static void append(int c, StringBuilder out) {
    if (c == 0xfffe || c == 0xffff || Character.getType(c) == Character.SURROGATE) {
      out.append("\\u").append(HexFormat.of().toHexDigits((char) c));
    } else {
      out.appendCodePoint(c);
    }
  }
}
