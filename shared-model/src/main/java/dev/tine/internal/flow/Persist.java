package dev.tine.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.tine.CombinerAggregator;
import dev.tine.Keyed;
import dev.tine.ReducerAggregator;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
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

  private final Grouping<K, T> grouping;
  private final StateSpec<K, A, R> state;
  private final Function<T, P> lift;
  private final BinaryOperator<P> gather;
  private final Fold<P, A> fold;

  private Persist(
      Grouping<K, T> grouping,
      StateSpec<K, A, R> state,
      Function<T, P> lift,
      BinaryOperator<P> gather,
      Fold<P, A> fold) {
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
        (stored, partial, states) -> stored == null ? partial : combiner.combine(stored, partial));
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
        });
  }

  @Override
  public void run(Run run, Consumer<Keyed<K, R>> out) {
    States.Writable states = (States.Writable) run.states();
    Map<Object, Partial<P>> partials = new LinkedHashMap<>();
    List<String> keys = new ArrayList<>();
    grouping.each(
        run,
        (key, tuple) -> {
          P lifted = requireNonNull(lift.apply(tuple), "An aggregator gave null.");
          Object identity = state.keys().identity(key);
          Partial<P> partial = partials.get(identity);
          if (partial == null) {
            keys.add(admit(states, key, keys.size()));
            partials.put(identity, new Partial<>(lifted));
          } else {
            try {
              partial.value = gather.apply(partial.value, lifted);
            } catch (Throwable e) {
              throw run.collective(e);
            }
          }
        });
    if (run.isSpoiled()) {
      return;
    }
    Iterator<Slot> slots = states.open(state, keys).iterator();
    List<Value> written = new ArrayList<>(keys.size());
    for (Partial<P> partial : partials.values()) {
      Slot slot = slots.next();
      Value stored = slot.get();
      Value next =
          state.encode(
              fold.into(stored == null ? null : state.decode(stored), partial.value, states));
      slot.set(next);
      written.add(next);
    }
    if (states.emitsNewValues(state)) {
      emit(states, keys, written, out);
    }
  }

  /** Encodes a key that is new to the batch, while its record can still be blamed for it. */
  private String admit(States.Writable states, K key, int keysSoFar) {
    requireRoom(keysSoFar);
    String encoded = state.keys().encode(key);
    long closes = state.keys().closes(encoded);
    if (states.now() >= closes) {
      throw new Faults.Refusal(
          "The record is late: window %s of state '%s' closed at %s."
              .formatted(KeyShape.windowName(encoded), state.name(), Instant.ofEpochMilli(closes)));
    }
    states.commitBefore(closes);
    return encoded;
  }

  /** Throws if a batch that has touched this many keys may not touch another. */
  public static void requireRoom(int keysSoFar) {
    if (keysSoFar >= Limits.KEYS_PER_TXID) {
      throw new TineException(
          TineException.Kind.TOO_LARGE,
          "A message may touch at most " + Limits.KEYS_PER_TXID + " keys.");
    }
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

    Partial(P value) {
      this.value = value;
    }
  }
}
