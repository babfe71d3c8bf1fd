package dev.tine.internal.flow;

import dev.tine.Decoder;
import dev.tine.internal.Signal;
import dev.tine.internal.TineException;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pass of one batch through the steps that its source reaches. Tuples are pushed from step to
 * step one at a time, and are only held where a step needs the whole batch or has several readers.
 *
 * <p>A failure while one record's tuples are in flight is blamed on that record, and the pass goes
 * on to find others. The pass's effects are then of no use, and the caller runs another pass
 * without the blamed records.
 */
public final class Run {
  /** The origin of a tuple that several records made together. */
  private static final int BATCH = -1;

  private final Node<?> root;
  private final List<? extends Input> records;
  private final States states;
  private final Map<Node<?>, Rows<?>> held = new HashMap<>();
  private final SortedMap<Integer, Throwable> blamed = new TreeMap<>();
  private final SortedMap<Integer, Throwable> pinned = new TreeMap<>();
  private final Optional<FailedKeys> examined;
  private Optional<FailedKeys> failedKeys = Optional.empty();
  private @Nullable RuntimeException engineFailure;
  private int origin = BATCH;

  private Run(
      Node<?> root, List<? extends Input> records, States states, Optional<FailedKeys> examined) {
    this.examined = examined;
    this.root = root;
    this.records = records;
    this.states = states;
  }

  /**
   * How a pass ended. Its effects stand only if there is neither kind of failure.
   *
   * @param blamed the failure of each record that has one, by its index
   * @param failure a failure that no single record is known to have caused
   * @param failedKeys the keys that this failure is in, if it is in the new values of a state
   * @param pinned the records that the examined keys cannot take, by their index
   */
  public record Result(
      SortedMap<Integer, Throwable> blamed,
      @Nullable Throwable failure,
      Optional<FailedKeys> failedKeys,
      SortedMap<Integer, Throwable> pinned) {
    /** The result of a run of no records. */
    public static final Result CLEAN =
        new Result(
            Collections.emptySortedMap(), null, Optional.empty(), Collections.emptySortedMap());
  }

  /**
   * Runs a batch, and gives the tuples of the step declared last to {@code out}. If keys are to be
   * examined, it ends at their state, with the records that they cannot take.
   */
  public static Result of(
      Graph graph,
      Node<?> root,
      List<? extends Input> records,
      States states,
      Optional<FailedKeys> examined,
      Consumer<Object> out) {
    return new Run(root, records, states, examined).through(graph.leavesOf(root), out);
  }

  /** Runs records into one state, and through no step that does not lead there. */
  public static Result into(
      Node<?> state, Node<?> root, List<? extends Input> records, States states) {
    return new Run(root, records, states, Optional.empty()).through(List.of(state), tuple -> {});
  }

  private Result through(List<Node<?>> leaves, Consumer<Object> out) {
    Throwable failure = null;
    try {
      for (int i = 0; i < leaves.size(); i++) {
        each(leaves.get(i), i == leaves.size() - 1 ? out::accept : tuple -> {});
      }
    } catch (Faults.Collective e) {
      failure = e.getCause();
    } catch (Throwable e) {
      failure = Faults.blameable(e);
    }
    if (engineFailure != null) {
      throw engineFailure;
    }
    return new Result(blamed, failure, failedKeys, pinned);
  }

  /** Pushes the tuples of a step. */
  public <T> void each(Node<T> node, Consumer<T> out) {
    if (!node.roots().contains(root)) {
      return;
    }
    if (node.consumers() < 2) {
      node.operator().run(this, out);
      return;
    }
    @SuppressWarnings("unchecked") // Only the lines below put a node's rows there.
    Rows<T> rows = (Rows<T>) held.get(node);
    if (rows == null) {
      rows = new Rows<>();
      node.operator().run(this, rows::add);
      held.put(node, rows);
    }
    rows.replay((tuple, index) -> out.accept(tuple));
  }

  <T> void decode(Decoder<T> decoder, Consumer<T> out) {

    IntConsumer push = i -> out.accept(records.get(i).take(decoder));
    for (int i = 0; i < records.size(); i++) {
      onBehalfOf(i, push, i);
    }
  }

  /** Whether a record has been blamed, so that work on the whole batch would be wasted. */
  boolean isSpoiled() {
    return !blamed.isEmpty();
  }

  public States states() {
    return states;
  }

  /** Marks a failure of user code that was given what several records made. */
  RuntimeException collective(Throwable failure) {
    return new Faults.Collective(Faults.blameable(failure));
  }

  /** Marks a failure in the new values of some keys. */
  RuntimeException collective(Throwable failure, FailedKeys keys) {
    failedKeys = Optional.of(keys);
    return collective(failure);
  }

  /** The keys of a state that this run is to examine, if any. */
  Optional<Set<String>> examinedIn(String state) {
    return examined.filter(keys -> keys.state().equals(state)).map(FailedKeys::keys);
  }

  /** The record whose tuples are in flight, or -1 if they were made by several. */
  int record() {
    return origin;
  }

  /** Notes a record that an examined key cannot take. */
  void pin(int record, Throwable failure) {
    pinned.put(record, failure);
  }

  /** Reads the store for user code, which cannot then hide a failure by catching it. */
  <T> T guarded(Supplier<T> read) {
    try {
      return read.get();
    } catch (StoreException | Signal e) {
      engineFailure = e;
      throw e;
    } catch (TineException e) {
      engineFailure = e.kind() == TineException.Kind.FAILED ? engineFailure : e;
      throw e;
    }
  }

  private void onBehalfOf(int record, IntConsumer work, int argument) {
    states.tick();
    origin = record;
    states.enter(record);
    try {
      work.accept(argument);
    } catch (Throwable e) {
      if (record == BATCH) {
        throw collective(e);
      }
      blamed.putIfAbsent(record, Faults.blameable(e));
    } finally {
      origin = BATCH;
      states.enter(BATCH);
    }
  }

  /** Tuples that are held, each with the record that it came from. */
  public final class Rows<T> {
    private final List<T> tuples = new ArrayList<>();
    private int[] origins = new int[16];

    public void add(T tuple) {
      if (tuples.size() == origins.length) {
        origins = Arrays.copyOf(origins, 2 * origins.length);
      }
      origins[tuples.size()] = origin;
      tuples.add(tuple);
    }

    public void replay(ObjIntConsumer<T> out) {
      IntConsumer push = i -> out.accept(tuples.get(i), i);
      for (int i = 0; i < tuples.size(); i++) {
        onBehalfOf(origins[i], push, i);
      }
    }
  }
}
