package dev.tine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.TineException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ByteWriter} wrote. Anything else is an {@link IllegalArgumentException}. */
public final class ByteReader {
  private final byte[] bytes;
  private int at;

  public ByteReader(byte[] bytes) {
    this(bytes, 0);
  }

  public ByteReader(byte[] bytes, int from) {
    this.bytes = bytes;
    this.at = from;
  }

  public boolean hasMore() {
    return at < bytes.length;
  }

  public int position() {
    return at;
  }

  public void skip(int length) {
    if (length > bytes.length - at) {
      throw damaged();
    }
    at += length;
  }

  /** One of the constants of an enum, by its place among them. */
  public <E> E choice(E[] constants) {
    int ordinal = count();
    if (ordinal >= constants.length) {
      throw damaged();
    }
    return constants[ordinal];
  }

  /** Reads how many elements there are, and then each. */
  public <T> List<T> list(Function<ByteReader, T> element) {
    List<T> elements = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      elements.add(element.apply(this));
    }
    return elements;
  }

  /** Reads how many entries there are, and then each with its name. */
  public <T> SortedMap<String, T> map(Function<ByteReader, T> value) {
    SortedMap<String, T> entries = new TreeMap<>();
    for (int left = count(); left > 0; left--) {
      entries.put(text(), value.apply(this));
    }
    return entries;
  }

  public long number() {
    long number = 0;
    for (int shift = 0; shift < Long.SIZE && hasMore(); shift += 7) {
      byte next = bytes[at++];
      number |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return number;
      }
    }
    throw damaged();
  }

  /** A number that fits an int. */
  public int count() {
    long count = number();
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw damaged();
    }
    return (int) count;
  }

  public byte[] bytes() {
    int length = count();
    if (length > bytes.length - at) {
      throw damaged();
    }
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  public boolean flag() {
    return number() != 0;
  }

  public List<String> texts() {
    return list(ByteReader::text);
  }

  /** Reads the number of a form, and throws unless it is the one that this release knows. */
  public void requireForm(int known, String what) {
    long form = number();
    if (form != known) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          what + " has form " + form + ", which a later release wrote. Upgrade Tine.");
    }
  }

  public @Nullable Value value() {
    int tag = count();
    return tag == 0 ? null : new Value(new Bytes(bytes()), tag / 2, tag % 2 == 1);
  }

  private IllegalArgumentException damaged() {
    return new IllegalArgumentException("Stored bytes are damaged at offset " + at + ".");
  }
}
