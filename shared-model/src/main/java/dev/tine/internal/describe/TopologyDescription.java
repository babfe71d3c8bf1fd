package dev.tine.internal.describe;

import dev.tine.internal.codec.Field;
import dev.tine.internal.codec.Framing;
import java.util.List;
import java.util.Objects;

/**
 * What the tools need to know of a topology without running it. The build writes it as JSON to
 * {@link #FILE}, next to function.zip, and {@code GET /topology} serves it.
 *
 * @param steps the graph; every step comes after its inputs
 * @param inputs what each stream takes
 * @param notices what the build and {@code tine up} warn its author of
 * @param outbox the names of the entries that the topology can put in its outbox
 * @param history the streams that keep a history
 * @param eventIds the streams that drop repeats by event id
 */
public record TopologyDescription(
    String name,
    int lanes,
    List<String> streams,
    List<StateInfo> states,
    List<String> functions,
    List<Step> steps,
    List<Input> inputs,
    List<String> notices,
    List<String> outbox,
    List<String> history,
    List<String> eventIds) {

  public static final String FILE = "tine-topology.json";

  /** An earlier release serves a description that ends with its steps. */
  public TopologyDescription {
    inputs = Objects.requireNonNullElse(inputs, List.of());
    notices = Objects.requireNonNullElse(notices, List.of());
    outbox = Objects.requireNonNullElse(outbox, List.of());
    history = Objects.requireNonNullElse(history, List.of());
    eventIds = Objects.requireNonNullElse(eventIds, List.of());
  }

  /** How a file is cut into records for a stream, and the fields that its columns can fill. */
  public record Input(String stream, Framing framing, List<Field> fields) {}

  /** A state, with the names of its key's parts in order. */
  public record StateInfo(String name, String kind, String aggregator, List<String> keyParts) {}

  /** A node of the graph. Its kind is "stream", "drpc", "state" or "step". */
  public record Step(int id, String kind, String label, List<Integer> inputs) {}
}
