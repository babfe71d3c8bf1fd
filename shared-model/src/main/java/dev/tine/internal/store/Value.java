package dev.tine.internal.store;

/**
 * An encoded value.
 *
 * @param codecVersion the version of the codec that wrote it, from 1
 * @param number whether the bytes are a decimal number in ASCII, to be stored as a number
 */
public record Value(Bytes bytes, int codecVersion, boolean number) {
  /** A value in one of Tine's own binary forms. */
  public static Value binary(byte[] bytes) {
    return new Value(new Bytes(bytes), 1, false);
  }
}
