package dev.tine;

/**
 * The entry point of an application. The build looks for the one class that implements this and
 * calls its public constructor, which takes no arguments.
 *
 * <p>This app counts how often each line has been sent:
 *
 * <pre>{@code
 * public final class Lines implements TopologyProvider {
 *   public Topology topology() {
 *     Topology topology = new Topology("lines");
 *     topology
 *         .newStream("in", Decoders.text())
 *         .groupBy(line -> line)
 *         .persistentAggregate("counts", Aggregators.count());
 *     return topology;
 *   }
 * }
 * }</pre>
 */
public interface TopologyProvider {
  /** Declares the topology. Runs during the build and again whenever a function starts. */
  Topology topology();
}
