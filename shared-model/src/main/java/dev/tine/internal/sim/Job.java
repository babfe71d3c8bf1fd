package dev.tine.internal.sim;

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

  /** Throws a {@link Violation} unless the states and dead letters are what the commits make. */
  void verify(Queries queries, History history, long now);
}
