package dev.tine.internal.flow;

import dev.tine.Decoder;
import dev.tine.internal.codec.Decoded;
import dev.tine.internal.store.Bytes;
import org.jspecify.annotations.Nullable;

/** A record for a run. One that has been decoded already is not decoded again for its first run. */
public class Input {
  private final Bytes data;
  private @Nullable Object decoded;

  public Input(Bytes data) {
    this(data, null);
  }

  /** Takes a record with what its stream's decoder has made of it, if it has run. */
  public Input(Bytes data, @Nullable Object decoded) {
    this.data = data;
    this.decoded = decoded;
  }

  /** Takes over from another, which is of no more use. */
  protected Input(Input other) {
    this(other.data, other.decoded);
  }

  public final Bytes data() {
    return data;
  }

  /** A step may have changed the tuple in spite of the rules, so a later run gets a new one. */
  @SuppressWarnings("unchecked") // The same decoder has made it.
  final <T> T take(Decoder<T> decoder) {
    Object ready = decoded;
    decoded = null;
    // A decoder may hand the array on as the tuple, and the original must survive any change to it.
    return ready != null ? (T) ready : decoder.decode(Decoded.copyFor(decoder, data.array()));
  }
}
