package dev.tine.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.keys.KeyText;
import java.util.zip.CRC32;

/**
 * How a state's values are kept.
 *
 * @param buckets how many {@link Bucket}s each lane packs its keys into, or 0 for a cell per key
 */
public record Placement(Guarantee kind, int buckets) {
  /** So many short keys with counters, and what a batch changes of them, deflate to under 1 KB. */
  private static final int KEYS_PER_BUCKET = 48;

  public static Placement packed(int expectedKeys) {
    if (expectedKeys < 1) {
      throw new IllegalArgumentException("A packed state expects at least one key.");
    }
    return new Placement(Guarantee.OPAQUE, (expectedKeys - 1) / KEYS_PER_BUCKET + 1);
  }

  public boolean isPacked() {
    return buckets > 0;
  }

  /** The bucket of an encoded key. It follows from the first part, so a range has one bucket. */
  public int bucketOf(String key) {
    CRC32 hash = new CRC32();
    hash.update(key.substring(0, KeyText.firstLength(key)).getBytes(UTF_8));
    return (int) (hash.getValue() % buckets);
  }
}
