package dev.tine.upgrade.internal;

import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.StoredStream;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Bytes;
import java.util.Map;
import java.util.Optional;

/**
 * What an old manifest says of closes, histories and operations.
 *
 * @param live for each state that has been rebuilt, the stored name of the generation in use
 */
record Orders(
    long closedBefore,
    Map<String, String> live,
    Map<String, StoredStream.Kept> histories,
    Optional<Running> running) {

  /**
   * An operation that has not ended.
   *
   * @param target the state that is rebuilt, the subject that is erased, or the time of a close
   * @param closedEarlier the close that it found
   */
  record Running(Operation.Kind kind, String target, long closedEarlier, String phase) {
    /** Whether it is a rebuild whose values are not in use yet. */
    boolean isFilling() {
      return phase.equals("REPLAYING") || phase.equals("COMPARING");
    }
  }

  static Orders read(Bytes bytes) {
    if (bytes.size() == 0) {
      return new Orders(Lateness.NO_CLOSE, Map.of(), Map.of(), Optional.empty());
    }
    ByteReader in = new ByteReader(bytes.array());
    in.requireForm(1, "The manifest");
    in.number(); // Their version
    long closedBefore = in.number();
    in.number(); // The close that every lane has reached
    Map<String, String> live = in.map(ByteReader::text);
    Map<String, StoredStream.Kept> histories =
        in.map(kept -> new StoredStream.Kept(in.number(), in.number(), in.flag()));
    in.texts(); // The recent builds, and then the barred ones. None of them can write again.
    in.texts();
    return new Orders(closedBefore, live, histories, in.hasMore() ? running(in) : Optional.empty());
  }

  Optional<Running> running(Operation.Kind kind) {
    return running.filter(one -> one.kind() == kind);
  }

  /** Whether a rebuild has put a state's new values in use, and has yet to test its conditions. */
  boolean isUntested(String state) {
    return running(Operation.Kind.REBUILD)
        .filter(one -> one.target().equals(state) && one.phase().equals("EMITTING"))
        .isPresent();
  }

  private static Optional<Running> running(ByteReader in) {
    in.number(); // Its id
    Operation.Kind kind = Operation.Kind.valueOf(in.text());
    String target = in.text();
    in.text(); // Its build, its start and its two options
    in.number();
    in.flag();
    in.flag();
    long closedEarlier = in.number();
    in.text(); // The generation that it replaces
    return Optional.of(new Running(kind, target, closedEarlier, in.text()))
        .filter(one -> !one.phase().equals("DONE"));
  }
}
