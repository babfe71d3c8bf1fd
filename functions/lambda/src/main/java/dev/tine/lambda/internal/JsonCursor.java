package dev.tine.lambda.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.tine.internal.TineException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Walks a JSON document without building a tree of it. It stands on one value at a time, and skips
 * those that nobody asks for. A value of the wrong type, like broken JSON, is a bad request.
 */
public final class JsonCursor {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(
              StreamReadFeature.STRICT_DUPLICATE_DETECTION,
              StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .build();

  private final String subject;
  private final JsonParser parser;

  private JsonCursor(String subject, JsonParser parser) {
    this.subject = subject;
    this.parser = parser;
  }

  /**
   * Shows {@code reader} each field of a document that is one object.
   *
   * @param subject names the document in errors, as the start of a sentence
   */
  public static void read(String subject, InputStream json, BiConsumer<String, JsonCursor> reader) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      JsonCursor cursor = new JsonCursor(subject, parser);
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw cursor.refusal("it must be a JSON object");
      }
      cursor.fields(name -> reader.accept(name, cursor));
      if (parser.nextToken() != null) {
        throw cursor.refusal("something follows its closing brace");
      }
    } catch (IOException e) {
      throw unreadable(subject, e);
    }
  }

  /** Stands on each value of this object in turn and gives its name. Null has none. */
  public void fields(Consumer<String> field) {
    if (isPresent(JsonToken.START_OBJECT, "an object")) {
      try {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          field.accept(name);
          parser.skipChildren();
        }
      } catch (IOException e) {
        throw unreadable(subject, e);
      }
    }
  }

  /** Stands on each element of this array in turn. Null has none. */
  public void elements(Runnable element) {
    if (isPresent(JsonToken.START_ARRAY, "an array")) {
      while (step(JsonParser::nextToken) != JsonToken.END_ARRAY) {
        element.run();
        step(JsonParser::skipChildren);
      }
    }
  }

  public @Nullable String text() {
    return isPresent(JsonToken.VALUE_STRING, "a string") ? step(JsonParser::getText) : null;
  }

  /** This array of strings. */
  public List<String> texts() {
    List<String> texts = new ArrayList<>();
    elements(
        () -> {
          String text = text();
          if (text == null) {
            throw wrongType("a string");
          }
          texts.add(text);
        });
    return texts;
  }

  public byte @Nullable [] base64() {
    return isPresent(JsonToken.VALUE_STRING, "base64") ? step(JsonParser::getBinaryValue) : null;
  }

  public double number() {
    if (!parser.currentToken().isNumeric()) {
      throw wrongType("a number");
    }
    return step(JsonParser::getDoubleValue);
  }

  public long whole() {
    if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      throw wrongType("a whole number");
    }
    return step(JsonParser::getLongValue);
  }

  public boolean bool() {
    if (!parser.currentToken().isBoolean()) {
      throw wrongType("true or false");
    }
    return parser.hasToken(JsonToken.VALUE_TRUE);
  }

  /** Says that the document is refused, and why. */
  public TineException refusal(String because) {
    return new TineException(
        TineException.Kind.BAD_REQUEST, "%s cannot be read: %s.".formatted(subject, because));
  }

  private boolean isPresent(JsonToken expected, String description) {
    if (!parser.hasToken(expected) && !parser.hasToken(JsonToken.VALUE_NULL)) {
      throw wrongType(description);
    }
    return parser.hasToken(expected);
  }

  private TineException wrongType(String expected) {
    return refusal(parser.getParsingContext().pathAsPointer() + " must be " + expected);
  }

  private interface Step<T> {
    T take(JsonParser parser) throws IOException;
  }

  private <T> T step(Step<T> step) {
    try {
      return step.take(parser);
    } catch (IOException e) {
      throw unreadable(subject, e);
    }
  }

  private static TineException unreadable(String subject, IOException e) {
    String cause =
        e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
    return new TineException(
        TineException.Kind.BAD_REQUEST, "%s is not valid JSON: %s".formatted(subject, cause), e);
  }
}
