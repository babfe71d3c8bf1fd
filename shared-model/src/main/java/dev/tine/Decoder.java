package dev.tine;

/**
 * Turns the bytes of an incoming record into a tuple. A record for which it throws becomes a dead
 * letter. {@link Decoders} has the usual ones.
 *
 * <p>This one reads a record that is a whole number. Any other record makes it throw:
 *
 * <pre>{@code
 * Decoder<Long> numbers = record -> Long.valueOf(Decoders.text().decode(record).strip());
 * }</pre>
 *
 * @param <T> the type of the tuple
 */
@FunctionalInterface
public interface Decoder<T> {
  /** Decodes one record. */
  T decode(byte[] record);

  /**
   * Returns bytes that are equal for two records exactly when they say the same thing. They tell a
   * repeated event from a reused event id, so they must stay the same from deploy to deploy.
   */
  default byte[] canonical(byte[] record) {
    return record;
  }
}
