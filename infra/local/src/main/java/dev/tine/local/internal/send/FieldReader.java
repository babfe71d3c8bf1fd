package dev.tine.local.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;

/** Sees each value that one file has for one field, before any is sent. */
sealed interface FieldReader permits TextField, TimeField {
  /** The value to send in place of this one. It throws to stop the send. */
  JsonNode read(JsonNode value, long line);

  /** Judges the values together, at the end of the file. */
  void finish(Consumer<String> notes);
}
