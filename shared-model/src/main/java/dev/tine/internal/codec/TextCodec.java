package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.Codec;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;

/** Text as UTF-8. What does not convert is refused: replacing it would merge distinct values. */
public final class TextCodec implements Codec<String> {
  private static final char REPLACEMENT = '\uFFFD';

  @Override
  public String name() {
    return "text";
  }

  @Override
  public byte[] encode(String value) {
    try {
      ByteBuffer buffer = UTF_8.newEncoder().encode(CharBuffer.wrap(value));
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(bytes);
      return bytes;
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("The text holds half of a surrogate pair.", e);
    }
  }

  @Override
  public String decode(byte[] bytes) {
    // The quick way replaces what is not UTF-8, so only text with a replacement needs a check.
    String text = new String(bytes, UTF_8);
    if (text.indexOf(REPLACEMENT) < 0) {
      return text;
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    try {
      return UTF_8.newDecoder().decode(buffer).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(
          "The text is not UTF-8: see the byte at offset " + buffer.position() + ".", e);
    }
  }
}
