package dev.tine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes Tine's binary forms: unsigned LEB128 numbers, and bytes and text led by their length. */
public final class ByteWriter {
  private byte[] buffer;
  private int size;

  public ByteWriter() {
    this(64);
  }

  /** Takes how many bytes it has room for before it must grow. */
  public ByteWriter(int room) {
    buffer = new byte[room];
  }

  public ByteWriter number(long number) {
    reserve(10);
    long rest = number;
    while ((rest & ~0x7FL) != 0) {
      buffer[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    buffer[size++] = (byte) rest;
    return this;
  }

  public ByteWriter bytes(byte[] bytes) {
    return number(bytes.length).copy(bytes, 0, bytes.length);
  }

  /** Writes some bytes as they are, with no length. */
  public ByteWriter copy(byte[] bytes, int from, int to) {
    reserve(to - from);
    System.arraycopy(bytes, from, buffer, size, to - from);
    size += to - from;
    return this;
  }

  /** Writes some of what another writer holds, with no length. */
  public ByteWriter copy(ByteWriter other, int from, int to) {
    return copy(other.buffer, from, to);
  }

  public ByteWriter text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  /** Writes what another writer holds, led by its length. */
  public ByteWriter bytes(ByteWriter other) {
    return number(other.size).copy(other.buffer, 0, other.size);
  }

  /** Writes how many elements there are, and then each. */
  public <T> ByteWriter list(Collection<T> elements, BiConsumer<T, ByteWriter> element) {
    number(elements.size());
    elements.forEach(one -> element.accept(one, this));
    return this;
  }

  /** Writes how many entries there are, and then each with its name, in the order of the names. */
  public <T> ByteWriter map(Map<String, T> entries, BiConsumer<T, ByteWriter> value) {
    number(entries.size());
    (entries.size() < 2 ? entries : new TreeMap<>(entries))
        .forEach((name, one) -> value.accept(one, text(name)));
    return this;
  }

  /** Writes 0 for null, else twice the codec version, plus one for a number, and the bytes. */
  public ByteWriter value(@Nullable Value value) {
    return value == null
        ? number(0)
        : number(2L * value.codecVersion() + (value.number() ? 1 : 0)).bytes(value.bytes().array());
  }

  /** Writes one of the constants of an enum, by its place among them. */
  public <E> ByteWriter choice(E[] constants, E chosen) {
    return number(Arrays.asList(constants).indexOf(chosen));
  }

  public ByteWriter flag(boolean flag) {
    return number(flag ? 1 : 0);
  }

  /** Writes how many texts there are, and then each. */
  public ByteWriter texts(List<String> texts) {
    number(texts.size());
    texts.forEach(this::text);
    return this;
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(buffer, size);
  }

  private void reserve(int more) {
    if (size + more > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size + more, 2 * buffer.length));
    }
  }
}
