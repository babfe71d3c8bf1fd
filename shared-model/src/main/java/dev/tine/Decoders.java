package dev.tine;

import dev.tine.internal.codec.TextDecoder;

/** The built-in decoders. */
public final class Decoders {
  private Decoders() {}

  /** Reads a record as UTF-8 text, without a leading byte order mark. Other bytes are refused. */
  public static Decoder<String> text() {
    return new TextDecoder();
  }
}
