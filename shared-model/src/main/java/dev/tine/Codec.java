package dev.tine;

import dev.tine.internal.codec.UpgradedCodec;
import java.util.List;
import java.util.function.Function;

/**
 * Stores a value as bytes, such that {@code decode(encode(v))} is as good as {@code v}. {@link
 * Codecs} has the usual ones.
 *
 * <p>A state remembers the name of its codec and refuses another. To change how a state is stored,
 * declare the new codec as {@linkplain #upgradedFrom an upgrade} of the old.
 *
 * <p>This one stores a set of bits:
 *
 * <pre>{@code
 * class Bits implements Codec<BitSet> {
 *   public String name() {
 *     return "bits";
 *   }
 *
 *   public byte[] encode(BitSet bits) {
 *     return bits.toByteArray();
 *   }
 *
 *   public BitSet decode(byte[] bytes) {
 *     return BitSet.valueOf(bytes);
 *   }
 * }
 * }</pre>
 *
 * @param <T> the type of the value
 */
public interface Codec<T> {
  /** Names the stored form. Two codecs with one name must read each other's bytes. */
  String name();

  /** Encodes a value. A record that leads to a value for which this throws is a dead letter. */
  byte[] encode(T value);

  /** Decodes a value into an object that nothing else refers to. */
  T decode(byte[] bytes);

  /**
   * Whether the bytes are always a decimal number in ASCII. Such a value is stored as a DynamoDB
   * number, so it has at most 38 digits and comes back without leading or trailing zeros.
   */
  default boolean isNumber() {
    return false;
  }

  /**
   * Readers of the earlier stored forms, oldest first. The first is version 1, and this codec is
   * the version after the last. Only their {@link #name} and {@link #decode} are used.
   */
  default List<Codec<T>> earlierVersions() {
    return List.of();
  }

  /**
   * Returns this codec as the next version of {@code older}. Values that {@code older} or its own
   * earlier versions stored are converted whenever they are read.
   *
   * <pre>{@code
   * Codecs.decimals().upgradedFrom(Codecs.longs(), BigDecimal::valueOf)
   * }</pre>
   */
  default <O> Codec<T> upgradedFrom(Codec<O> older, Function<? super O, ? extends T> upgrade) {
    return UpgradedCodec.of(this, older, upgrade);
  }
}
