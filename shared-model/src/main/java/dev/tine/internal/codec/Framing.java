package dev.tine.internal.codec;

/** How a text, such as the body of a request or a file, is cut into messages. */
public enum Framing {
  /** Each line that is not blank is one. */
  LINES,
  /** Each JSON value is one, however it is laid out, and an array stands for its elements. */
  JSON,
  /** Each JSON value is one, an array too, because the reader may want an array. */
  JSON_VALUES
}
