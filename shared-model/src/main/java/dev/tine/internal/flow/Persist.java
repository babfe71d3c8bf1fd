package dev.tine.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.tine.CombinerAggregator;
import dev.tine.Keyed;
import dev.tine.ReducerAggregator;
import dev.tine.Windowed;
import dev.tine.internal.Refusal;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * {@code persistentAggregate}: gathers one partial per key in memory, then folds each into the
 * lane's stored share.
 *
 * @param <P> what is gathered for a key
 * @param <A> the stored aggregate
 */
public final class Persist<K, T, P, A, R> implements Node.Operator<Keyed<K, R>> {
  private interface Fold<P, A> {
    A into(@Nullable A stored, P partial, States states);
  }

  /** What a state that can subtract does with the partial of one tuple. */
  private record Amounts<P>(UnaryOperator<P> negate, Function<P, byte[]> bytes) {}

  private final Grouping<K, T> grouping;
  private final Optional<Amounts<P>> amounts;
  private final StateSpec<K, A, R> state;
  private final Function<T, P> lift;
  private final BinaryOperator<P> gather;
  private final Fold<P, A> fold;

  private Persist(
      Grouping<K, T> grouping,
      StateSpec<K, A, R> state,
      Function<T, P> lift,
      BinaryOperator<P> gather,
      Fold<P, A> fold,
      Optional<Amounts<P>> amounts) {
    this.amounts = amounts;
    this.grouping = grouping;
    this.state = state;
    this.lift = lift;
    this.gather = gather;
    this.fold = fold;
  }

  public static <K, T, A, R> Node.Operator<Keyed<K, R>> combining(
      Grouping<K, T> grouping,
      StateSpec<K, A, R> state,
      CombinerAggregator<? super T, A, R> combiner) {
    return new Persist<K, T, A, A, R>(
        grouping,
        state,
        combiner::init,
        combiner::combine,
        (stored, partial, states) -> stored == null ? partial : combiner.combine(stored, partial),
        state.canSubtract()
            ? Optional.of(new Amounts<A>(state::negate, state::bytesOf))
            : Optional.empty());
  }

  public static <K, T, A> Node.Operator<Keyed<K, A>> reducing(
      Grouping<K, T> grouping, StateSpec<K, A, A> state, ReducerAggregator<? super T, A> reducer) {
    return new Persist<K, T, List<T>, A, A>(
        grouping,
        state,
        tuple -> new ArrayList<>(Collections.singletonList(tuple)),
        (tuples, more) -> {
          tuples.addAll(more);
          return tuples;
        },
        (stored, tuples, states) -> {
          A value = stored == null ? reducer.init() : stored;
          for (T tuple : tuples) {
            states.tick();
            value = reducer.reduce(value, tuple);
          }
          return value;
        },
        Optional.empty());
  }

  @Override
  public void run(Run run, Consumer<Keyed<K, R>> out) {
    States.Writable states = (States.Writable) run.states();
    List<StateSpec<K, A, R>> generations = states.generations(state);
    for (StateSpec<K, A, R> generation : generations) {
      Optional<Set<String>> examined = run.examinedIn(generation.name());
      if (examined.isPresent()) {
        throw examine(run, states, generation, examined.get());
      }
    }
    States.Tracer tracer = states.tracer(state).orElse(null);
    Map<Object, Partial<P>> byKey = new HashMap<>();
    List<Partial<P>> partials = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    each(
        run,
        states,
        (key, tuple) -> {
          P lifted = requireNonNull(lift.apply(tuple), "An aggregator gave null.");
          if (tracer != null) {
            tracer.added(
                state.keys().encode(key),
                amounts.isEmpty() ? new byte[0] : amounts.get().bytes().apply(lifted));
          }
          if (states.subtracts()) {
            lifted = amounts.orElseThrow().negate().apply(lifted);
          }
          Object identity = state.keys().identity(key);
          Partial<P> partial = byKey.get(identity);
          int message = states.message();
          if (partial == null) {
            keys.add(admit(states, key, keys.size()));
            partial = new Partial<>(lifted, message);
            byKey.put(identity, partial);
            partials.add(partial);
            states.touchKey();
            return;
          }
          if (partial.message != message) {
            partial.message = message;
            states.touchKey();
          }
          try {
            partial.value =
                partial.failure == null ? gather.apply(partial.value, lifted) : partial.value;
          } catch (Throwable e) {
            partial.failure = Faults.blameable(e);
          }
        });
    if (!run.isSpoiled()) {
      List<Value> written = List.of();
      for (StateSpec<K, A, R> generation : generations) {
        written = store(run, states, generation, keys, partials);
      }
      if (states.emitsNewValues(state)) {
        emit(states, keys, written, out);
      }
    }
  }

  /** Shows each tuple with its keys. A late one has the first open window, if the state says so. */
  private void each(Run run, States.Writable states, BiConsumer<K, T> out) {
    if (!state.rules().carriesLate()) {
      grouping.each(run, out);
      return;
    }
    grouping.each(
        run,
        (key, tuple) -> {
          Instant closed = Instant.ofEpochMilli(states.closedBefore());
          boolean late =
              key instanceof Windowed<?> windowed && !windowed.window().end().isAfter(closed);
          out.accept(late ? grouping.inFirstWindowEndingAfter(closed, key, tuple) : key, tuple);
        });
  }

  /**
   * Sets each key's new share, and returns them. If any cannot be set, it throws with all such
   * keys.
   */
  private List<Value> store(
      Run run,
      States.Writable states,
      StateSpec<K, A, R> generation,
      List<String> keys,
      List<Partial<P>> partials) {
    Iterator<Slot> slots = states.open(generation, keys).iterator();
    Iterator<String> key = keys.iterator();
    List<Value> written = new ArrayList<>(keys.size());
    Map<String, Throwable> failed = new LinkedHashMap<>();
    for (Partial<P> partial : partials) {
      Slot slot = slots.next();
      String encoded = key.next();
      try {
        if (partial.failure == null) {
          Value next = folded(slot.get(), partial.value, states);
          slot.set(next);
          written.add(next);
        } else {
          failed.put(encoded, partial.failure);
        }
      } catch (Throwable e) {
        failed.put(encoded, Faults.blameable(e));
      }
    }
    if (!failed.isEmpty()) {
      throw run.collective(
          failed.values().iterator().next(), new FailedKeys(generation.name(), failed.keySet()));
    }
    return written;
  }

  /**
   * Adds the records of some keys to their shares one at a time, and pins each that cannot be
   * added. It sets no share, so it returns the exception that must end the run.
   */
  private RuntimeException examine(
      Run run, States.Writable states, StateSpec<K, A, R> generation, Set<String> keys) {
    SortedMap<Integer, Map<String, P>> byRecord = new TreeMap<>();
    each(
        run,
        states,
        (key, tuple) -> {
          String encoded = state.keys().encode(key);
          if (keys.contains(encoded)) {
            byRecord
                .computeIfAbsent(run.record(), record -> new LinkedHashMap<>())
                .merge(encoded, lift.apply(tuple), gather);
          }
        });
    Map<String, @Nullable Value> shares = new HashMap<>();
    Iterator<Slot> slots = states.open(generation, List.copyOf(keys)).iterator();
    keys.forEach(key -> shares.put(key, slots.next().get()));
    // A tuple that several records made cannot be pinned on one.
    if (!byRecord.containsKey(-1)) {
      byRecord.forEach(
          (record, partials) -> {
            states.tick();
            try {
              Map<String, Value> next = new HashMap<>();
              partials.forEach(
                  (key, partial) -> next.put(key, folded(shares.get(key), partial, states)));
              shares.putAll(next);
            } catch (Throwable e) {
              run.pin(record, Faults.blameable(e));
            }
          });
    }
    return run.collective(new Refusal("Keys were examined."));
  }

  private Value folded(@Nullable Value stored, P partial, States states) {
    return state.encode(fold.into(stored == null ? null : state.decode(stored), partial, states));
  }

  /** Encodes a key that is new to the batch, while its record can still be blamed for it. */
  private String admit(States.Writable states, K key, int keysSoFar) {
    String encoded = state.keys().encode(key);
    states.requireOpen(state, encoded);
    states.addKey(encoded, keysSoFar);
    return encoded;
  }

  /** Other lanes hold shares only if an earlier deploy of the topology did not depend on order. */
  private void emit(
      States.Writable states, List<String> keys, List<Value> written, Consumer<Keyed<K, R>> out) {
    List<List<Value>> others = states.otherShares(state, keys);
    for (int i = 0; i < keys.size(); i++) {
      List<Value> shares = new ArrayList<>(others.get(i));
      shares.add(written.get(i));
      out.accept(
          new Keyed<>(state.keys().decode(keys.get(i)), requireNonNull(state.result(shares))));
    }
  }

  private static final class Partial<P> {
    P value;

    /** The last message that had a tuple for it. */
    int message;

    /** Why its tuples cannot be gathered, if so. */
    @Nullable Throwable failure;

    Partial(P value, int message) {
      this.value = value;
      this.message = message;
    }
  }
}
