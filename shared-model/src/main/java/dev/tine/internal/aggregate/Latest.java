package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import dev.tine.Versions;
import dev.tine.internal.keys.WindowScheme;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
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
    Codec<List<Timed<V>>> stored = Timed.several(codec);
    Comparator<Timed<V>> order =
        Timed.<V>order(Extremes.byBytes(codec)).thenComparing(Timed::dated);
    return new Arriving<T, List<Timed<V>>, Versions<V>>(
        arrival ->
            new Combiner<T, List<Timed<V>>, Versions<V>>(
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
                all -> inForce(all, codec)),
        true);
  }

  private static <V> Timed<V> version(Optional<Instant> since, V value, Arrival arrival) {
    Instant time =
        since
            .map(WindowScheme::requireTime)
            .orElseGet(() -> WindowScheme.nearestTime(Instant.ofEpochMilli(arrival.millis())));
    return new Timed<>(time, value, arrival, since.isPresent());
  }

  /** Leaves out each version that never holds, or that repeats the one before it. */
  private static <V> Versions<V> inForce(List<Timed<V>> latestFirst, Codec<V> codec) {
    Timed<V> first = Collections.min(latestFirst, Comparator.comparing(Timed::arrival));
    if (latestFirst.size() == 1) {
      return new Versions<>(
          List.of(
              new Versions.Version<>(
                  Optional.of(first.time()).filter(time -> first.dated()), first.asStored(codec))));
    }
    SortedMap<Instant, byte[]> byTime = new TreeMap<>();
    for (Timed<V> one : latestFirst) {
      byTime.putIfAbsent(
          one.equals(first) && !one.dated() ? Instant.MIN : one.time(), codec.encode(one.value()));
    }
    List<Versions.Version<V>> versions = new ArrayList<>();
    byte[] before = null;
    for (Map.Entry<Instant, byte[]> one : byTime.entrySet()) {
      if (!Arrays.equals(before, one.getValue())) {
        before = one.getValue();
        versions.add(
            new Versions.Version<>(
                Optional.of(one.getKey()).filter(Instant.MIN::isBefore),
                codec.decode(one.getValue())));
      }
    }
    return new Versions<>(versions);
  }
}
