package dev.tine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Bytes that nobody changes, equal by content. */
public final class Bytes {
  public static final Bytes EMPTY = new Bytes(new byte[0]);

  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(Bytes::newSha256);

  private final byte[] array;

  /** Takes the array over without copying it. */
  public Bytes(byte[] array) {
    this.array = array;
  }

  public static Bytes of(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  /** The array itself, which must not be changed. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return array.length;
  }

  /** The bytes from an offset on, at most {@code length} of them. */
  public Bytes slice(int from, int length) {
    return new Bytes(Arrays.copyOfRange(array, from, Math.min(array.length, from + length)));
  }

  /** 128 bits of the SHA-256, as 22 characters. */
  public String digest() {
    return BASE64.encodeToString(digest(16));
  }

  /** 96 bits of the SHA-256, as 24 hex digits. */
  public String hexDigest() {
    return HexFormat.of().formatHex(sha256(), 0, 12);
  }

  /** The first bytes of the SHA-256. */
  public byte[] digest(int bytes) {
    return Arrays.copyOf(sha256(), bytes);
  }

  private byte[] sha256() {
    MessageDigest digest = SHA_256.get();
    // An error, such as of the stack, may have cut its last use short.
    digest.reset();
    return digest.digest(array);
  }

  private static MessageDigest newSha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256.", e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(array, that.array);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }

  /** The bytes as UTF-8, with a replacement character for whatever is not. */
  @Override
  public String toString() {
    return new String(array, UTF_8);
  }
}
