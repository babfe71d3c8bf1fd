package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tine.internal.store.ByteWriter;
import java.util.function.Predicate;

/** Writes what {@link CanonicalJson} does of {@link PlainJson}, mostly by copying its text. */
final class PlainCanonical {
  private PlainCanonical() {}

  /** Takes which of the object's own fields count. */
  static byte[] of(PlainJson object, Predicate<PlainJson> counts) {
    ByteWriter out = new ByteWriter(object.to - object.from + 16);
    object(object, counts, out);
    return out.toByteArray();
  }

  private static void value(PlainJson value, ByteWriter out) {
    switch (value.type()) {
      case OBJECT -> object(value, field -> true, out);
      case ARRAY -> array(value, out);
      case NUMBER -> number(value, out);
      default -> out.copy(value.bytes, value.from, value.to);
    }
  }

  private static void object(PlainJson object, Predicate<PlainJson> counts, ByteWriter out) {
    int start = add('{', out).size();
    for (PlainJson field = object.firstByName; field != null; field = field.nextByName) {
      if (counts.test(field)) {
        separate(start, out).copy(field.bytes, field.nameFrom - 1, field.nameTo + 1);
        value(field, add(':', out));
      }
    }
    add('}', out);
  }

  private static void array(PlainJson array, ByteWriter out) {
    int start = add('[', out).size();
    for (PlainJson element = array.first; element != null; element = element.next) {
      value(element, separate(start, out));
    }
    add(']', out);
  }

  private static void number(PlainJson number, ByteWriter out) {
    if (number.isWhole() && number.bytes[number.to - 1] != '0') {
      out.copy(number.bytes, number.from, number.to);
    } else {
      byte[] text = number.decimal().stripTrailingZeros().toString().getBytes(ISO_8859_1);
      out.copy(text, 0, text.length);
    }
  }

  private static ByteWriter separate(int start, ByteWriter out) {
    return out.size() > start ? add(',', out) : out;
  }

  /** A number below 128 is written as that one byte. */
  private static ByteWriter add(char ascii, ByteWriter out) {
    return out.number(ascii);
  }
}
