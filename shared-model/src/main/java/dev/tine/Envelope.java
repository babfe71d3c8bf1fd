package dev.tine;

import java.util.List;

/**
 * A wrapping that a producer or an AWS service puts around records. A message that cannot be opened
 * becomes one dead letter. {@link Envelopes} has the usual ones.
 */
@FunctionalInterface
public interface Envelope {
  /** Returns the records inside a message, in order; there may be none. */
  List<byte[]> open(byte[] message);
}
