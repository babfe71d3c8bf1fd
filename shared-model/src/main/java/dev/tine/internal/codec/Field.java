package dev.tine.internal.codec;

import java.util.List;

/**
 * A field of a JSON record.
 *
 * @param path its name, after the names of the objects that it is in
 * @param strict whether the decoder takes nothing but text in its plain spelling, or an instant
 *     with an offset
 */
public record Field(List<String> path, Kind kind, boolean strict) {
  /** How JSON spells the field's value. */
  public enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN,
    /** ISO 8601 text, or a number if the decoder has been told its unit. */
    INSTANT,
    /** A date, a local time, or a time in a pattern of the field's own. */
    TIME,
    /** An array, or an object whose fields are not known. */
    JSON
  }

  /** The path, with dots between its names. */
  public String name() {
    return String.join(".", path);
  }
}
