package dev.tine.internal.sim;

import dev.tine.internal.TineException;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a schedule runs, and how to tell whether it came out right. */
interface Job {
  /**
   * Records for any of some streams.
   *
   * @param after the streams whose records must all be acknowledged before these are delivered
   */
  record Supply(List<String> streams, List<Bytes> records, Set<String> after) {}

  /** The build that is left once the faults have stopped. */
  Build lastBuild(History history);

  /** The build that takes an invocation. There are several while a deploy rolls out. */
  default Build anyBuild(Dice dice, History history) {
    return lastBuild(history);
  }

  /** Whether the engine is right to refuse a batch like this. */
  default boolean excuses(TineException refusal) {
    return false;
  }

  /** The states whose cells are in a second store. */
  default Set<String> apart() {
    return Set.of();
  }

  /** All the job's records. A supply comes after those that it waits for. */
  List<Supply> supplies();

  /** The length of its storm, in hundredths of a full one. */
  default int size() {
    return 100;
  }

  /** Whether records may come in a request with no key, which is sent once and may be lost. */
  default boolean allowsLoss() {
    return false;
  }

  /** A later build that replays dead letters while the faults go on, if there is one. */
  default Optional<Build> repaired() {
    return Optional.empty();
  }

  /** A query that begins now and checks its reply, or null for none. */
  default @Nullable Task query(Dice dice, History history) {
    return null;
  }

  /** Whether an operator closes, rebuilds, cancels or erases while the faults go on. */
  default boolean hasOperator() {
    return false;
  }

  /** What the operator asks for now, or null for nothing. */
  default @Nullable Task operation(Dice dice, History history) {
    return null;
  }

  /**
   * The next thing that the operator must finish once the faults have stopped, or null for none.
   */
  default @Nullable Task unfinished(History history) {
    return null;
  }

  /** What the operator does last, when all records are in. */
  default List<Task> lastOperations(History history) {
    return List.of();
  }

  /** Is told of each txid as it commits. */
  default void committed(Network network) {}

  /** Throws a {@link Violation} unless the states and dead letters are what the commits make. */
  void verify(Queries queries, Network network, long now);
}
