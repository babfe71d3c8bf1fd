package dev.tine.testing;

import dev.tine.Topology;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.sim.BatchCuts;
import dev.tine.internal.sim.UserJob;
import dev.tine.internal.store.Bytes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Runs a topology on the real engine while processes die and stall, requests are lost and repeated,
 * and batches are cut anew, and checks that the faults change nothing.
 *
 * <pre>{@code
 * FaultSimulation.check(new WordCount()::topology, "sentences", List.of("the cow", "the moon"));
 * }</pre>
 *
 * <p>Each schedule of faults must end with the states and dead letters that the same batches make
 * in one undisturbed process. That fails for a step that remembers earlier records or uses a clock
 * or chance, and for a combiner whose result depends on how its input is divided. The schedules are
 * the same in every run. It also fails if a state depends on where batches are cut, as one behind a
 * join or a {@code stateQuery} may, unless the test names that state.
 */
public final class FaultSimulation {
  private static final int SCHEDULES = 200;

  private FaultSimulation() {}

  /**
   * Sends texts, as UTF-8, through 200 schedules that start at the present time.
   *
   * @param topology called whenever a simulated process starts
   * @param records a few dozen are plenty; some should share a key
   * @throws AssertionError with the schedule and the key that came out wrong
   * @throws IllegalArgumentException if the stream is unknown or non-transactional, or if no record
   *     reaches a state
   */
  public static void check(Supplier<Topology> topology, String stream, List<String> records) {
    check(topology, stream, records, SCHEDULES, Instant.now());
  }

  /**
   * Like {@link #check(Supplier, String, List)}, with any number of schedules.
   *
   * @param start the time at which each begins, by which windows are open or closed
   */
  public static void check(
      Supplier<Topology> topology,
      String stream,
      List<String> records,
      int schedules,
      Instant start) {
    check(topology, Map.of(stream, records), schedules, start);
  }

  /**
   * Like {@link #check(Supplier, String, List, int, Instant)}, for several streams at once. A
   * stream with a {@link dev.tine.Stream#lookup} starts once the streams whose states it looks up
   * have had all their records acknowledged.
   *
   * @param records the records of each stream, by its name
   */
  public static void check(
      Supplier<Topology> topology,
      Map<String, List<String>> records,
      int schedules,
      Instant start) {
    check(topology, records, schedules, start, Set.of());
  }

  /**
   * Like {@link #check(Supplier, Map, int, Instant)}, for a job that is meant to depend on batches.
   *
   * @param perBatch the states whose values may differ when the same records are cut into other
   *     batches
   */
  public static void check(
      Supplier<Topology> topology,
      Map<String, List<String>> records,
      int schedules,
      Instant start,
      Set<String> perBatch) {
    Map<String, List<Bytes>> bytes = new HashMap<>();
    records.forEach((stream, texts) -> bytes.put(stream, texts.stream().map(Bytes::of).toList()));
    run(topology, bytes, schedules, start, perBatch);
  }

  /** Like {@link #check(Supplier, String, List, int, Instant)}, for records that are not text. */
  public static void checkBytes(
      Supplier<Topology> topology,
      String stream,
      List<byte[]> records,
      int schedules,
      Instant start) {
    checkBytes(topology, stream, records, schedules, start, Set.of());
  }

  /**
   * Like {@link #check(Supplier, Map, int, Instant, Set)}, for one stream of records that are not
   * text.
   */
  public static void checkBytes(
      Supplier<Topology> topology,
      String stream,
      List<byte[]> records,
      int schedules,
      Instant start,
      Set<String> perBatch) {
    List<Bytes> copies = records.stream().map(record -> new Bytes(record.clone())).toList();
    run(topology, Map.of(stream, copies), schedules, start, perBatch);
  }

  private static void run(
      Supplier<Topology> topology,
      Map<String, List<Bytes>> records,
      int schedules,
      Instant start,
      Set<String> perBatch) {
    if (schedules < 1) {
      throw new IllegalArgumentException("Run at least one schedule, not " + schedules + ".");
    }
    Supplier<Plan> plans = () -> Plan.of(topology.get());
    UserJob job = new UserJob(plans, records);
    job.check(schedules, start.toEpochMilli());
    new BatchCuts(plans, job.supplies(), start.toEpochMilli()).check(perBatch);
  }
}
