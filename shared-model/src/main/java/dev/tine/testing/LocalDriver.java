package dev.tine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.RetryableException;
import dev.tine.State;
import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.TineException;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.sim.Contents;
import dev.tine.internal.sim.SoleHost;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Runs a topology in memory on the real engine, in the role of Trident's {@code LocalCluster} and
 * {@code LocalDRPC}. Every call has finished when it returns, and there is nothing to close. It is
 * for one thread.
 *
 * <pre>{@code
 * LocalDriver driver = new LocalDriver(new WordCount().topology());
 * driver.feed("sentences", "the cow jumped over the moon");
 * assertEquals("[[3]]", driver.drpc("words", "the cow"));
 * }</pre>
 *
 * <p>What a caller over HTTP would be blamed for, such as an unknown name or wrong arguments, is an
 * {@link IllegalArgumentException}. Any other refusal is an {@link IllegalStateException}.
 */
public final class LocalDriver {
  private static final long TIMEOUT_MILLIS = Duration.ofMinutes(15).toMillis();

  private final Plan plan;
  private final Host host;
  private final Ingestor ingestor;
  private final QueryReplies replies;
  private final Contents contents;
  private long requests;

  /**
   * A record that reached no state.
   *
   * @param stream the stream that it was fed to
   * @param record its bytes as UTF-8
   * @param cause why it was refused
   */
  public record DeadLetter(String stream, String record, String cause) {}

  /** Starts a topology with empty states, on the system's clock. */
  public LocalDriver(Topology topology) {
    this(topology, InstantSource.system());
  }

  /** Starts a topology with empty states, on another clock, such as a {@link ManualClock}. */
  public LocalDriver(Topology topology, InstantSource clock) {
    this.plan = Plan.of(topology);
    Map<String, Backing> files = new HashMap<>();
    plan.testedInFiles()
        .forEach(state -> files.put(state, new Backing.Files("memory", new MemoryFileStore())));
    Stores store = new Stores(new MemoryStore(), files);
    this.host = new SoleHost(clock);
    this.ingestor = new Ingestor(plan, store, host, Deploy.of("driver"));
    Queries queries = new Queries(plan, store, host);
    this.replies = new QueryReplies(queries);
    this.contents = new Contents(queries);
  }

  /** The same as {@link #feed(String, List)}. */
  public void feed(String stream, String... records) {
    feed(stream, List.of(records));
  }

  /**
   * Commits texts, as UTF-8, as one batch.
   *
   * @throws RetryableException if a step threw one
   * @throws IllegalStateException if more records fail than {@link Topology#failureLimit} allows
   */
  public void feed(String stream, List<String> records) {
    feedBytes(stream, records.stream().map(record -> record.getBytes(UTF_8)).toList());
  }

  /** Like {@link #feed(String, List)}, for records that are not text. */
  public void feedBytes(String stream, List<byte[]> records) {
    Identity.Request request = new Identity.Request(stream, Long.toString(++requests), false, "");
    long now = host.now();
    List<Message> messages = new ArrayList<>();
    for (byte[] record : records) {
      messages.add(
          new Message(
              new Identity.InRequest(request, messages.size()), now, new Bytes(record.clone())));
    }
    String stopped = call(() -> ingestor.ingest(stream, messages, now + TIMEOUT_MILLIS)).stopped();
    if (stopped != null) {
      throw new RetryableException(stopped);
    }
  }

  /** Calls a DRPC function, and returns the JSON that a caller over HTTP would get. */
  public String drpc(String function, String args) {
    return call(() -> replies.drpc(function, args));
  }

  /** Every key of a state with its value, as they are now. */
  @SuppressWarnings("unchecked") // A topology has one state of a name, and so one pair of types.
  public <K, V> Map<K, V> state(State<K, V> state) {
    return (Map<K, V>) state(state.name());
  }

  /** Like {@link #state(State)}, for a state that is known by its name only. */
  public Map<Object, Object> state(String name) {
    return call(() -> Collections.unmodifiableMap(contents.of(plan.state(name))));
  }

  /** The dead letters, oldest first. */
  public List<DeadLetter> deadLetters() {
    return call(contents::deadLetters).stream()
        .map(letter -> new DeadLetter(letter.stream(), letter.data().toString(), letter.cause()))
        .toList();
  }

  private static <T> T call(Supplier<T> engine) {
    try {
      return engine.get();
    } catch (TineException e) {
      throw switch (e.kind()) {
        case BAD_REQUEST, NOT_FOUND, TOO_LARGE -> new IllegalArgumentException(e.getMessage(), e);
        default -> new IllegalStateException(e.getMessage(), e);
      };
    }
  }
}
