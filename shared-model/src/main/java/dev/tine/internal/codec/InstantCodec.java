package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tine.Codec;
import java.time.Instant;

/** An instant as ISO 8601 text in UTC. */
public final class InstantCodec implements Codec<Instant> {
  @Override
  public String name() {
    return "instant";
  }

  @Override
  public byte[] encode(Instant value) {
    return IsoTime.format(value).getBytes(US_ASCII);
  }

  @Override
  public Instant decode(byte[] bytes) {
    return IsoTime.parse(new String(bytes, US_ASCII));
  }
}
