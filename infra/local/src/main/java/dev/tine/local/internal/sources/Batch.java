package dev.tine.local.internal.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.local.internal.http.Wire;
import dev.tine.local.internal.runtime.Result;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** An event being filled with records, up to Lambda's limit on its size. */
final class Batch {
  private static final String END = "]}";

  private final ByteArrayOutputStream json = new ByteArrayOutputStream();
  private int size;

  Batch() {
    json.writeBytes("{\"Records\":[".getBytes(UTF_8));
  }

  /** Adds the record if it fits. The first always does, so that no record waits for ever. */
  boolean add(JsonNode record) throws IOException {
    byte[] bytes = Wire.JSON.writeValueAsBytes(record);
    if (size > 0) {
      if (json.size() + 1 + bytes.length + END.length() > Result.PAYLOAD_BYTES) {
        return false;
      }
      json.write(',');
    }
    json.writeBytes(bytes);
    size++;
    return true;
  }

  /** How many records of the size seen so far would fill an event. */
  long capacity() {
    return (long) Result.PAYLOAD_BYTES * size / json.size();
  }

  byte[] finish() {
    json.writeBytes(END.getBytes(UTF_8));
    return json.toByteArray();
  }
}
