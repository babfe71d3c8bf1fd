package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import dev.tine.Versions;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.store.Bytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Aggregators of values that replace each other in time. They share one stored form. */
public final class Latest {
  private static final String NAME = "latest";

  private Latest() {}

  /** Keeps the last value. */
  public static <T, V> CombinerAggregator<T, ?, V> value(
      Function<? super T, Instant> time, Function<? super T, ? extends V> value, Codec<V> codec) {
    Codec<Timed<V>> stored = Timed.one(codec);
    BinaryOperator<Timed<V>> later = BinaryOperator.maxBy(Timed.order(Extremes.byBytes(codec)));
    return new Arriving<T, Timed<V>, V>(
        arrival ->
            new Combiner<T, Timed<V>, V>(
                NAME,
                stored,
                () -> null,
                tuple ->
                    new Timed<V>(
                        Combiner.input(time.apply(tuple), NAME),
                        Combiner.input(value.apply(tuple), NAME),
                        arrival.get(),
                        true),
                later,
                winner -> winner.asStored(codec)),
        false);
  }

  /** Keeps every value, latest first. */
  public static <T, V> CombinerAggregator<T, ?, Versions<V>> versions(
      Function<? super T, Optional<Instant>> since,
      Function<? super T, ? extends V> value,
      Codec<V> codec) {
    return Latest.<T, V, V>keeping(since, value, codec, all -> inForce(all, codec));
  }

  /** Keeps every change, and applies them when they are read. */
  public static <T, C, V> CombinerAggregator<T, ?, Versions<V>> amended(
      Function<? super T, Optional<Instant>> since,
      Function<? super T, ? extends C> change,
      Codec<C> codec,
      Function<? super C, ? extends V> initial,
      BiFunction<? super V, ? super C, ? extends V> apply) {
    return Latest.<T, C, V>keeping(
        since,
        change,
        codec,
        all ->
            Latest.<C, V>replay(
                all,
                Optional.of(initial.apply(firstToCome(all).asStored(codec))),
                (before, one) -> apply.apply(before.orElseThrow(), one.asStored(codec))));
  }

  private static <T, V, R> CombinerAggregator<T, ?, Versions<R>> keeping(
      Function<? super T, Optional<Instant>> since,
      Function<? super T, ? extends V> value,
      Codec<V> codec,
      Function<List<Timed<V>>, Versions<R>> finish) {
    Codec<List<Timed<V>>> stored = Timed.several(codec);
    Comparator<Timed<V>> order =
        Timed.<V>order(Extremes.byBytes(codec)).thenComparing(Timed::dated);
    return new Arriving<T, List<Timed<V>>, Versions<R>>(
        arrival ->
            new Combiner<T, List<Timed<V>>, Versions<R>>(
                NAME,
                stored,
                () -> null,
                tuple ->
                    List.of(
                        version(
                            Combiner.input(since.apply(tuple), "versions"),
                            Combiner.<V>input(value.apply(tuple), "versions"),
                            arrival.get())),
                (left, right) -> {
                  List<Timed<V>> all = new ArrayList<>(left);
                  all.addAll(right);
                  all.sort(order.reversed());
                  return all;
                },
                finish),
        true);
  }

  private static <V> Timed<V> version(Optional<Instant> since, V value, Arrival arrival) {
    Instant time =
        since
            .map(WindowScheme::requireTime)
            .orElseGet(() -> WindowScheme.nearestTime(Instant.ofEpochMilli(arrival.millis())));
    return new Timed<>(time, value, arrival, since.isPresent());
  }

  /** Values are compared as they are stored, since they need have no {@code equals}. */
  private static <V> Versions<V> inForce(List<Timed<V>> latestFirst, Codec<V> codec) {
    if (latestFirst.size() == 1) {
      Timed<V> only = latestFirst.get(0);
      return new Versions<>(
          List.of(
              new Versions.Version<>(
                  Optional.of(only.time()).filter(time -> only.dated()), only.asStored(codec))));
    }
    return new Versions<>(
        Latest.<V, Bytes>replay(
                latestFirst,
                Optional.empty(),
                (before, one) -> new Bytes(codec.encode(one.value())))
            .versions()
            .stream()
            .map(one -> new Versions.Version<>(one.since(), codec.decode(one.value().array())))
            .toList());
  }

  private static <C> Timed<C> firstToCome(List<Timed<C>> all) {
    return Collections.min(all, Comparator.comparing(Timed::arrival));
  }

  /** Leaves out each version that never holds, or that repeats the one before it. */
  private static <C, V> Versions<V> replay(
      List<Timed<C>> latestFirst, Optional<V> initial, BiFunction<Optional<V>, Timed<C>, V> apply) {
    Timed<C> first = firstToCome(latestFirst);
    Function<Timed<C>, Instant> start =
        one -> one.equals(first) && !one.dated() ? Instant.MIN : one.time();
    List<Timed<C>> inOrder = new ArrayList<>(latestFirst);
    Collections.reverse(inOrder);
    inOrder.sort(Comparator.comparing(start));
    SortedMap<Instant, V> byTime = new TreeMap<>();
    initial.ifPresent(base -> byTime.put(Instant.MIN, base));
    Optional<V> value = initial;
    for (Timed<C> one : inOrder) {
      V next = apply.apply(value, one);
      byTime.put(start.apply(one), next);
      value = Optional.of(next);
    }
    List<Versions.Version<V>> versions = new ArrayList<>();
    byTime.forEach(
        (time, next) -> {
          if (versions.isEmpty() || !versions.get(versions.size() - 1).value().equals(next)) {
            versions.add(
                new Versions.Version<>(Optional.of(time).filter(Instant.MIN::isBefore), next));
          }
        });
    return new Versions<>(versions);
  }
}
