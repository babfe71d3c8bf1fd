package dev.tine.testing;

import dev.tine.Topology;
import dev.tine.internal.TineException;
import dev.tine.internal.plan.Plan;

/**
 * Has {@link LocalDriver} and {@link FaultSimulation} keep the runs of some states in a store of
 * their own, as a deployment does that binds them to S3 or HDFS. The files are on the heap.
 *
 * <pre>{@code
 * LocalDriver driver = new LocalDriver(InFiles.states(new WordCount().topology(), "counts"));
 * }</pre>
 */
public final class InFiles {
  private InFiles() {}

  /**
   * Marks states of a topology, and returns that topology. A deployment ignores the marks.
   *
   * @throws IllegalArgumentException if the topology has no state of such a name
   */
  public static Topology states(Topology topology, String... names) {
    Plan plan = Plan.of(topology);
    for (String name : names) {
      try {
        plan.testInFiles(plan.state(name));
      } catch (TineException e) {
        throw new IllegalArgumentException(e.getMessage(), e);
      }
    }
    return topology;
  }
}
