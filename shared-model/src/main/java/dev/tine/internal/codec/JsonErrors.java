package dev.tine.internal.codec;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;

/** Turns Jackson's exceptions into causes for dead letters: one short sentence, with the field. */
final class JsonErrors {
  private static final int DETAIL_CHARS = 160;

  private JsonErrors() {}

  static String describe(JsonProcessingException error) {
    if (!(error instanceof JsonMappingException mapping)) {
      return syntax(error);
    }
    Throwable cause = error.getCause();
    if (cause instanceof StreamReadException || cause instanceof StreamConstraintsException) {
      return syntax((JsonProcessingException) cause);
    }
    String subject = mapping.getPath().isEmpty() ? "The record" : "Field '" + path(mapping) + "'";
    if (error instanceof StrictScalars.Refusal) {
      return subject + " " + error.getOriginalMessage() + ".";
    }
    if (error instanceof ValueInstantiationException && cause != null) {
      return subject
          + " is refused: "
          + brief(Objects.toString(cause.getMessage(), cause.toString()));
    }
    if (error instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return subject + " must be " + expected(mismatch.getTargetType()) + ".";
    }
    String verb =
        error instanceof InvalidDefinitionException
            ? " has an unusable type: "
            : " cannot be read: ";
    return subject + verb + brief(error.getOriginalMessage());
  }

  private static String syntax(JsonProcessingException error) {
    String message = error.getOriginalMessage();
    if (error instanceof StreamConstraintsException) {
      return "The record is past a limit on JSON: " + message.replaceAll(", from `.*`", "") + ".";
    }
    if (error instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")) {
      return "The record is not valid JSON: it is cut short.";
    }
    JsonLocation at = error.getLocation();
    String where = at == null ? "" : " near character " + at.getCharOffset();
    return "The record is not valid JSON" + where + ": " + brief(message);
  }

  private static String expected(Class<?> type) {
    if (type == String.class) {
      return "text";
    } else if (type == boolean.class || type == Boolean.class) {
      return "true or false";
    } else if (type == Instant.class
        || type == OffsetDateTime.class
        || type == ZonedDateTime.class) {
      return "a time with an offset, such as 2026-03-01T10:00:00Z";
    } else if (type.isEnum()) {
      return "one of " + brief(Arrays.toString(type.getEnumConstants()));
    } else if (type.isArray() || Collection.class.isAssignableFrom(type)) {
      return "a JSON array";
    } else if (type.isRecord() || Map.class.isAssignableFrom(type)) {
      return "a JSON object";
    }
    return "a valid " + type.getSimpleName();
  }

  private static String path(JsonMappingException error) {
    StringBuilder path = new StringBuilder();
    for (JsonMappingException.Reference step : error.getPath()) {
      if (step.getFieldName() == null) {
        path.append('[').append(step.getIndex()).append(']');
      } else {
        path.append(path.isEmpty() ? "" : ".").append(step.getFieldName());
      }
    }
    return brief(path.toString());
  }

  private static String brief(String text) {
    return text.length() <= DETAIL_CHARS ? text : text.substring(0, DETAIL_CHARS) + "...";
  }
}
