package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.Decoder;

/** A record as UTF-8 text. */
public final class TextDecoder implements Decoder<String> {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final TextCodec codec = new TextCodec();

  @Override
  public String decode(byte[] record) {
    String text = codec.decode(record);
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  @Override
  public byte[] canonical(byte[] record) {
    return decode(record).getBytes(UTF_8);
  }
}
