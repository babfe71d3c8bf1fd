package dev.tine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes Tine's binary forms: unsigned LEB128 numbers, and bytes and text led by their length. */
public final class ByteWriter {
  private byte[] buffer = new byte[256];
  private int size;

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

  public ByteWriter text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  /** Writes a text from an index on, and copies it first only if it is not ASCII. */
  public ByteWriter text(String text, int from) {
    int start = size;
    number(text.length() - from).reserve(text.length() - from);
    for (int i = from; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= 0x80) {
        size = start;
        return text(text.substring(from));
      }
      buffer[size++] = (byte) c;
    }
    return this;
  }

  /** Writes 0 for null, else twice the codec version, plus one for a number, and the bytes. */
  public ByteWriter value(@Nullable Value value) {
    return value == null
        ? number(0)
        : number(2L * value.codecVersion() + (value.number() ? 1 : 0)).bytes(value.bytes().array());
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
