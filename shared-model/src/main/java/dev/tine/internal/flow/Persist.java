package dev.tine.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.tine.CombinerAggregator;
import dev.tine.Keyed;
import dev.tine.ReducerAggregator;
import dev.tine.Windowed;
import dev.tine.internal.Refusal;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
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
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * {@code persistentAggregate}: gathers one partial for each key in memory. A combiner's partial is
 * the change itself, and a reducer's is folded into the stored value.
 *
 * @param <P> what is gathered for a key
 * @param <A> the stored aggregate
 */
public final class Persist<K, T, P, A, R> implements Node.Operator<Keyed<K, R>> {
  private static final byte[] NO_AMOUNT = new byte[0];

  private interface Fold<P, A> {
    A into(@Nullable A stored, P partial, States states);
  }

  private final Grouping<K, T> grouping;
  private final StateSpec<K, A, R> state;
  private final Function<T, P> lift;
  private final BiFunction<P, T, P> add;
  private final BinaryOperator<P> gather;
  private final Fold<P, A> fold;

  /** What a tuple's partial adds, if the history needs to know. */
  private final Function<P, byte[]> amount;

  /** How many keys the last run had. It only sizes a map, so runs may race for it. */
  private int lastKeys;

  private Persist(
      Grouping<K, T> grouping,
      StateSpec<K, A, R> state,
      Function<T, P> lift,
      BiFunction<P, T, P> add,
      BinaryOperator<P> gather,
      Fold<P, A> fold,
      Function<P, byte[]> amount) {
    this.grouping = grouping;
    this.state = state;
    this.lift = lift;
    this.add = add;
    this.gather = gather;
    this.fold = fold;
    this.amount = amount;
  }

  public static <K, T, A, R> Node.Operator<Keyed<K, R>> combining(
      Grouping<K, T> grouping,
      StateSpec<K, A, R> state,
      CombinerAggregator<? super T, A, R> combiner) {
    return new Persist<K, T, A, A, R>(
        grouping,
        state,
        combiner::init,
        combiner::addTuple,
        combiner::combine,
        (stored, partial, states) -> stored == null ? partial : combiner.combine(stored, partial),
        partial -> state.tracesAmounts() ? state.bytesOf(partial) : NO_AMOUNT);
  }

  public static <K, T, A> Node.Operator<Keyed<K, A>> reducing(
      Grouping<K, T> grouping, StateSpec<K, A, A> state, ReducerAggregator<? super T, A> reducer) {
    return new Persist<K, T, List<T>, A, A>(
        grouping,
        state,
        tuple -> new ArrayList<>(Collections.singletonList(tuple)),
        (tuples, tuple) -> {
          tuples.add(tuple);
          return tuples;
        },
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
        tuples -> NO_AMOUNT);
  }

  @Override
  public void run(Run run, Consumer<Keyed<K, R>> out) {
    States.Writable states = (States.Writable) run.states();
    Optional<Set<String>> examined = run.examinedIn(state.name());
    if (examined.isPresent()) {
      throw examine(run, states, List.copyOf(examined.get()));
    }
    Gathering gathering = new Gathering(states);
    grouping.each(run, gathering);
    if (run.isSpoiled()) {
      return;
    }
    List<Partial<P>> partials = gathering.partials;
    lastKeys = partials.size();
    boolean emits = states.emitsNewValues(state);
    boolean reads = readsFirst(states);
    List<List<Value>> before =
        reads ? states.read(state, partials.stream().map(one -> one.key).toList()) : List.of();
    List<Keyed<K, R>> newValues = new ArrayList<>();
    Map<String, Throwable> failed = new LinkedHashMap<>();
    for (int i = 0; i < partials.size(); i++) {
      Partial<P> partial = partials.get(i);
      try {
        if (partial.failure != null) {
          failed.put(partial.key, partial.failure);
          continue;
        }
        Value next = folded(reads ? before.get(i) : List.of(), partial.value, states);
        if (reads) {
          states.put(state, partial.key, next);
        } else {
          states.merge(state, partial.key, next);
        }
        if (emits) {
          R result = requireNonNull(state.result(partial.key, List.of(next)));
          newValues.add(new Keyed<>(state.keys().decode(partial.key), result));
        }
      } catch (Throwable e) {
        failed.put(partial.key, Faults.blameable(e));
      }
    }
    if (!failed.isEmpty()) {
      throw run.collective(
          failed.values().iterator().next(), new FailedKeys(state.name(), failed.keySet()));
    }
    newValues.forEach(out);
  }

  /**
   * Adds the records of some keys one at a time, and pins each that cannot be added. It changes no
   * key, so it returns the exception that must end the run.
   */
  private RuntimeException examine(Run run, States.Writable states, List<String> keys) {
    Map<String, List<Value>> values = new HashMap<>();
    Iterator<List<Value>> before =
        (readsFirst(states)
                ? states.read(state, keys)
                : Collections.nCopies(keys.size(), List.<Value>of()))
            .iterator();
    keys.forEach(key -> values.put(key, before.next()));
    SortedMap<Integer, Map<String, P>> byRecord = new TreeMap<>();
    grouping.each(
        run,
        (key, tuple) -> {
          String encoded = state.keys().encode(key);
          if (values.containsKey(encoded)) {
            byRecord
                .computeIfAbsent(run.record(), record -> new LinkedHashMap<>())
                .merge(encoded, lift.apply(tuple), gather);
          }
        });
    // A tuple that several records made cannot be pinned on one.
    if (!byRecord.containsKey(-1)) {
      byRecord.forEach(
          (record, partials) -> {
            states.tick();
            try {
              Map<String, List<Value>> next = new HashMap<>();
              partials.forEach(
                  (key, partial) ->
                      next.put(
                          key, List.of(folded(requireNonNull(values.get(key)), partial, states))));
              values.putAll(next);
            } catch (Throwable e) {
              run.pin(record, Faults.blameable(e));
            }
          });
    }
    return run.collective(new Refusal("Keys were examined."));
  }

  private boolean readsFirst(States.Writable states) {
    return state.isInOrder() || states.emitsNewValues(state);
  }

  private Value folded(List<Value> stored, P partial, States states) {
    return state.encode(fold.into(stored.isEmpty() ? null : state.total(stored), partial, states));
  }

  /** Takes the tuples of one run. A key is encoded, judged and counted when it is first met. */
  private final class Gathering implements BiConsumer<K, T> {
    final List<Partial<P>> partials = new ArrayList<>();
    private final Map<Object, Partial<P>> byKey = new HashMap<>(2 * lastKeys);
    private final States.Writable states;
    private final States.@Nullable Tracer tracer;

    Gathering(States.Writable states) {
      this.states = states;
      this.tracer = states.tracer(state).orElse(null);
    }

    @Override
    public void accept(K key, T tuple) {
      Object identity = state.keys().identity(key);
      Partial<P> partial = byKey.get(identity);
      if (partial == null) {
        byKey.put(identity, first(key, tuple));
        return;
      }
      int message = states.message();
      if (partial.message != message) {
        if (states.arrived() >= partial.closes) {
          states.requireOpen(state, partial.key);
        }
        partial.message = message;
        states.touchKey();
      }
      if (tracer != null || partial.failure != null) {
        combine(partial, traced(partial.key, lifted(tuple)));
        return;
      }
      try {
        partial.value = requireNonNull(add.apply(partial.value, tuple), "An aggregator gave null.");
      } catch (Throwable e) {
        partial.failure = Faults.blameable(e);
        // The fault is the record's if its tuple fails alone too, and otherwise the key's.
        var unused = lifted(tuple);
      }
    }

    private Partial<P> first(K key, T tuple) {
      P lifted = lifted(tuple);
      String encoded = state.keys().encode(key);
      long closes = states.requireOpen(state, encoded);
      if (tracer != null && key instanceof Windowed<?> windowed) {
        states.sawWindow(encoded, windowed.window().start());
      }
      Partial<P> partial =
          new Partial<>(encoded, traced(encoded, lifted), states.message(), closes);
      states.addKey(encoded, partials.size());
      partials.add(partial);
      states.touchKey();
      return partial;
    }

    private void combine(Partial<P> partial, P more) {
      try {
        if (partial.failure == null) {
          partial.value = gather.apply(partial.value, more);
        }
      } catch (Throwable e) {
        partial.failure = Faults.blameable(e);
      }
    }

    private P lifted(T tuple) {
      return requireNonNull(lift.apply(tuple), "An aggregator gave null.");
    }

    private P traced(String key, P lifted) {
      if (tracer != null) {
        tracer.added(key, amount.apply(lifted));
      }
      return lifted;
    }
  }

  private static final class Partial<P> {
    final String key;

    /** The epoch millisecond from which a record that arrives is late for it. */
    final long closes;

    P value;

    /** The last message that had a tuple for it. */
    int message;

    /** Why its tuples cannot be gathered, if so. */
    @Nullable Throwable failure;

    Partial(String key, P value, int message, long closes) {
      this.key = key;
      this.value = value;
      this.message = message;
      this.closes = closes;
    }
  }
}
