package dev.tine;

import java.util.List;

/**
 * A wrapping that a producer or an AWS service puts around records. A message that cannot be opened
 * becomes one dead letter. {@link Envelopes} has the usual ones.
 *
 * <p>This one takes base64 off a message that holds one record:
 *
 * <pre>{@code
 * Envelope base64 = message -> List.of(Base64.getDecoder().decode(message));
 * topology.newStream("lines", Decoders.text()).unwrap(base64);
 * }</pre>
 */
@FunctionalInterface
public interface Envelope {
  /** Returns the records inside a message, in order; there may be none. */
  List<byte[]> open(byte[] message);
}
