package dev.tine.internal.codec;

import java.util.List;

/**
 * A field of a JSON record.
 *
 * @param path its name, after the names of the objects that it is in
 */
public record Field(List<String> path, Kind kind) {
  /** How JSON spells the field's value. */
  public enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN,
    /** Text, or a number if the decoder has been told its unit. */
    TIME,
    /** An array, or an object whose fields are not known. */
    JSON
  }
}
