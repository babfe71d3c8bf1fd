package dev.tine.internal.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The part of the manifest that says what every txid must obey. A topology that keeps no history
 * and has never been closed or erased from has {@link #NONE}, which is not stored.
 *
 * @param version rises with each new order. A head holds the version that its lane has reached.
 * @param closedBefore no txid may change a window that ends by this epoch millisecond
 * @param finalBefore the same, once every lane has reached that order
 * @param live for each state that has been rebuilt, the stored name of the generation in use
 * @param histories by stream, how its history is kept
 * @param builds the last few builds that have written to a topology with a history, oldest first
 * @param barred the builds that a rebuild has replaced, which may not write any more
 * @param operation the operation that is running, or else the last one that has ended
 */
public record Orders(
    long version,
    long closedBefore,
    long finalBefore,
    Map<String, String> live,
    Map<String, Kept> histories,
    List<String> builds,
    List<String> barred,
    Optional<Operation> operation) {
  /** The time of a close that has never happened. */
  public static final long OPEN = Long.MIN_VALUE;

  public static final Orders NONE =
      new Orders(0, OPEN, OPEN, Map.of(), Map.of(), List.of(), List.of(), Optional.empty());

  /**
   * How a stream's history is kept.
   *
   * @param since the epoch millisecond at which it began
   * @param millis the shortest time for which any deploy has kept it
   * @param fromStart whether it began before the topology's first record
   */
  public record Kept(long since, long millis, boolean fromStart) {}

  /** Whether nothing has been ordered or declared. */
  public boolean isNone() {
    return version == 0 && histories.isEmpty();
  }

  /** The stored name of the generation of a state that readers see. */
  public String liveName(String state) {
    return live.getOrDefault(state, state);
  }

  /** The operation that has not ended, if there is one. */
  public Optional<Operation> running() {
    return operation.filter(one -> one.phase() != Operation.Phase.DONE);
  }

  /** The rebuild whose new generation every txid must write. */
  public Optional<Operation> filling() {
    return operation.filter(Operation::isFilling);
  }

  /** The subject of which no txid may store anything. */
  public Optional<String> erasing() {
    return running().filter(one -> one.kind() == Operation.Kind.ERASE).map(Operation::target);
  }

  /** These orders as a new version, which each lane has yet to reach. */
  public Orders raised() {
    return new Orders(
        version + 1, closedBefore, finalBefore, live, histories, builds, barred, operation);
  }

  public Orders with(Operation next) {
    return new Orders(
        version, closedBefore, finalBefore, live, histories, builds, barred, Optional.of(next));
  }

  public Orders withClose(long closed, long settled) {
    return new Orders(version, closed, settled, live, histories, builds, barred, operation);
  }

  public Orders withDeploys(Map<String, Kept> kept, List<String> known) {
    return new Orders(version, closedBefore, finalBefore, live, kept, known, barred, operation);
  }

  /** These orders with another generation of a state in use, and other builds barred. */
  public Orders withLive(String state, String generation, List<String> replaced) {
    Map<String, String> next = new TreeMap<>(live);
    next.put(state, generation);
    return new Orders(
        version, closedBefore, finalBefore, next, histories, builds, replaced, operation);
  }
}
