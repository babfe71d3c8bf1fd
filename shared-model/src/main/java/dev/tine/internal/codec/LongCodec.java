package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tine.Codec;

/** A long as decimal digits. */
public final class LongCodec implements Codec<Long> {
  @Override
  public String name() {
    return "long";
  }

  @Override
  public byte[] encode(Long value) {
    return value.toString().getBytes(US_ASCII);
  }

  @Override
  public Long decode(byte[] bytes) {
    return Long.valueOf(new String(bytes, US_ASCII));
  }

  @Override
  public boolean isNumber() {
    return true;
  }
}
