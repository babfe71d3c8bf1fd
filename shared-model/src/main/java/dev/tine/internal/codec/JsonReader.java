package dev.tine.internal.codec;

import java.util.List;

/** A built-in decoder or envelope that reads JSON, so that what it is given can be cut as JSON. */
interface JsonReader {
  Framing framing();

  /** The fields that the columns of a table can fill, if it reads objects of a known form. */
  List<Field> fields();
}
