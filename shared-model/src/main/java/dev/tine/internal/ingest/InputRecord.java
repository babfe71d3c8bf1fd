package dev.tine.internal.ingest;

import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record of a message.
 *
 * @param message the message's index in its piece
 * @param opened whether envelopes have come off the data; if not, it is the message as it was sent
 * @param event the identity that the record's payload gives it, if its stream has event ids
 * @param failure why it cannot be applied, if that is known already
 * @param filing its subject and time, if its stream keeps a history
 */
record InputRecord(
    int message,
    Bytes data,
    boolean opened,
    @Nullable Event event,
    @Nullable Throwable failure,
    HistorySpec.@Nullable Filing filing) {
  /** A record that cannot be applied. */
  static InputRecord failed(int message, Bytes data, boolean opened, Throwable failure) {
    return new InputRecord(message, data, opened, null, failure, null);
  }

  /**
   * An event id, and a digest of what the event says.
   *
   * @param receipt the id's own receipt, or the first of the lists that may hold it
   * @param place where it belongs in those lists; null if it has a receipt of its own
   */
  record Event(ItemKey receipt, String digest, IdLists.@Nullable Place place) {
    /** Something that is equal for two events exactly when they have one id. */
    Object id() {
      return place == null ? receipt : List.of(receipt, place);
    }
  }
}
