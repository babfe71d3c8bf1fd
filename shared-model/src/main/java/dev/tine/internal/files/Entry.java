package dev.tine.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.store.Value;
import org.jspecify.annotations.Nullable;

/** A key that a txid works on, with its value. No value stands for a key that is absent. */
public final class Entry {
  private final byte[] key;
  private @Nullable Value value;

  public Entry(String key) {
    this.key = key.getBytes(UTF_8);
  }

  byte[] key() {
    return key;
  }

  public @Nullable Value value() {
    return value;
  }

  public void set(@Nullable Value next) {
    value = next;
  }
}
