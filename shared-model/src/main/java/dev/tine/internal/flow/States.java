package dev.tine.internal.flow;

import dev.tine.internal.keys.Selection;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What a run may see of stored state. Keys are encoded. */
public interface States {
  /** Epoch milliseconds, fixed for the run. */
  long now();

  /** Called often. It throws to end a run that has taken too long. */
  void tick();

  /** Tells which record's tuples are in flight from now on; -1 for none in particular. */
  default void enter(int record) {}

  /** Windows that end by this time never change again. It is empty until the first close. */
  Optional<Instant> finalBefore();

  /** Throws if a step may not look up this many keys. */
  void allowLookups(int count);

  /** For each key, the committed share of each lane that has one. */
  List<List<Value>> shares(StateSpec<?, ?, ?> state, List<String> keys);

  /** Shows the committed shares of each key of a range, in order, while the visitor says true. */
  void range(StateSpec<?, ?, ?> state, Range range, BiPredicate<String, List<Value>> visitor);

  /**
   * Keys that a step reads in order.
   *
   * @param expected after how many of them the step will probably stop
   * @param held whether the step may keep them in memory, so that the limits on ranges apply
   */
  record Range(Selection keys, int expected, boolean held) {
    static final int ALL = Integer.MAX_VALUE;
  }

  /** What ingest may do besides. */
  interface Writable extends States {
    /** For each key, this lane's share of it. A run opens a key once at most. */
    List<Slot> open(StateSpec<?, ?, ?> state, List<String> keys);

    /** The message whose tuples are in flight, or -1 if they were made by several. */
    int message();

    /** Counts a key that is new to the run. The state has had {@code keysBefore} others in it. */
    void addKey(String key, int keysBefore);

    /**
     * Counts a key that the message in flight touches for the first time, new to the run or not.
     */
    void touchKey();

    /** Whether a step takes the new values of this state. */
    boolean emitsNewValues(StateSpec<?, ?, ?> state);

    /** For each key, the committed share of each other lane that has one. */
    List<List<Value>> otherShares(StateSpec<?, ?, ?> state, List<String> keys);

    /** The generations of a declared state that the run writes. */
    <K, A, R> List<StateSpec<K, A, R>> generations(StateSpec<K, A, R> state);

    /** The close that is in force for the record in flight, as in {@link Orders}. */
    long closedBefore();

    /** Throws if a key that is new to the run may not change, because its window is closed. */
    void requireOpen(StateSpec<?, ?, ?> state, String key);

    /** Whether the record in flight is to be taken out, where others are added. */
    boolean subtracts();

    /** Where to tell what each record adds to a state, if anyone wants to know. */
    Optional<Tracer> tracer(StateSpec<?, ?, ?> state);
  }

  /** Is told of each amount that the record in flight adds to a state. */
  interface Tracer {
    void added(String key, byte[] amount);
  }

  /** One lane's share of one key. */
  interface Slot {
    /** The share before this batch. */
    @Nullable Value get();

    /** Sets the share after this batch, once at most. */
    void set(@Nullable Value value);
  }
}
