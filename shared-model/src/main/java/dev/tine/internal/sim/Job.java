package dev.tine.internal.sim;

import dev.tine.internal.TineException;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a schedule runs, and how to tell whether it came out right. */
interface Job {
  /** The topology, for a process that is starting. */
  Plan plan();

  /** The topology of a new process, which differs from {@link #plan} while a deploy rolls out. */
  default Supplier<Plan> anyDeploy(Dice dice) {
    return this::plan;
  }

  /** The name of the build that has a topology. */
  default String buildOf(Plan plan) {
    return "simulated";
  }

  /**
   * The topology that is left once the faults have stopped, if the deploys differ in their code.
   */
  default @Nullable Plan lastDeploy() {
    return null;
  }

  /** Whether the engine is right to refuse a batch like this. */
  default boolean excuses(TineException refusal) {
    return false;
  }

  /** The states whose cells are in a second store. */
  default Set<String> apart() {
    return Set.of();
  }

  /**
   * Records for any of some streams.
   *
   * @param after the streams whose records must all be acknowledged before these are delivered
   */
  record Supply(List<String> streams, List<Bytes> records, Set<String> after) {}

  /** All the job's records. A supply comes after those that it waits for. */
  List<Supply> supplies();

  /** A later deploy that replays dead letters while the faults go on, or null for none. */
  default @Nullable Plan repaired() {
    return null;
  }

  /** A query that begins now and checks its reply, or null for none. */
  default @Nullable Task query(Dice dice, History history) {
    return null;
  }

  /** Whether each message gets a receipt, by which the history knows the commit that holds it. */
  default boolean hasAllReceipts() {
    return true;
  }

  /** Whether an operator closes, rebuilds, cancels or erases while the faults go on. */
  default boolean hasOperator() {
    return false;
  }

  /** What the operator asks for now, or null for nothing. */
  default @Nullable Task operation(Dice dice, History history, Queries queries) {
    return null;
  }

  /**
   * The next thing that the operator must finish once the faults have stopped, or null for none.
   */
  default @Nullable Task unfinished(History history) {
    return null;
  }

  /** Throws a {@link Violation} unless the states and dead letters are what the commits make. */
  void verify(Queries queries, History history, long now);
}
