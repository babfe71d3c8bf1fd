package dev.tine.internal.describe;

import java.util.List;

/**
 * What the tools need to know of a topology without running it. The build writes it as JSON to
 * {@link #FILE}, next to function.zip, and {@code GET /topology} serves it.
 *
 * @param steps the graph; every step comes after its inputs
 */
public record TopologyDescription(
    String name,
    int lanes,
    List<String> streams,
    List<StateInfo> states,
    List<String> functions,
    List<Step> steps) {

  public static final String FILE = "tine-topology.json";

  /** A state, with the names of its key's parts in order. */
  public record StateInfo(String name, String kind, String aggregator, List<String> keyParts) {}

  /** A node of the graph. Its kind is "stream", "drpc", "state" or "step". */
  public record Step(int id, String kind, String label, List<Integer> inputs) {}
}
