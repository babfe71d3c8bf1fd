package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.internal.codec.InstantCodec;
import dev.tine.internal.codec.PairCodec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * A value with its time, and with the arrival that settles a tie.
 *
 * @param dated whether its record gave the time. Otherwise that is the time of its arrival.
 * @param decoded whether the codec in use has read the value
 */
record Timed<V>(Instant time, V value, Arrival arrival, boolean dated, boolean decoded) {
  Timed(Instant time, V value, Arrival arrival, boolean dated) {
    this(time, value, arrival, dated, false);
  }

  /** The value as its codec gives it back. */
  V asStored(Codec<V> codec) {
    return decoded ? value : Extremes.asStored(value, codec);
  }

  /** By time, then by arrival, and within one record by value. */
  static <V> Comparator<Timed<V>> order(Comparator<? super V> values) {
    return Comparator.<Timed<V>, Instant>comparing(Timed::time)
        .thenComparing(Timed::arrival)
        .thenComparing(Timed::value, values);
  }

  /** Stores one value. Of several, it reads the first, which is the latest. */
  static <V> Codec<Timed<V>> one(Codec<V> codec) {
    return new Stored<Timed<V>, V>(codec, true, List::of, all -> all.get(0));
  }

  /** Stores values, latest first. */
  static <V> Codec<List<Timed<V>>> several(Codec<V> codec) {
    return new Stored<List<Timed<V>>, V>(codec, true, all -> all, all -> all);
  }

  /** Formats 1 and 2 stored a pair of a time and a value. All else follows that, under its name. */
  private record Stored<A, V>(
      Codec<V> values,
      boolean current,
      Function<A, List<Timed<V>>> split,
      Function<List<Timed<V>>, A> join)
      implements Codec<A> {
    private static final InstantCodec TIMES = new InstantCodec();

    @Override
    public String name() {
      return new PairCodec<>(TIMES, values).name();
    }

    @Override
    public byte[] encode(A aggregate) {
      ByteWriter out = new ByteWriter();
      List<Timed<V>> all = split.apply(aggregate);
      for (Timed<V> one : all) {
        out.bytes(TIMES.encode(one.time())).bytes(values.encode(one.value()));
        if (all.size() > 1 || !one.dated() || !one.arrival().equals(Arrival.UNKNOWN)) {
          one.arrival().write(out).flag(one.dated());
        }
      }
      return out.toByteArray();
    }

    @Override
    public A decode(byte[] bytes) {
      ByteReader in = new ByteReader(bytes);
      List<Timed<V>> all = new ArrayList<>();
      do {
        Instant time = TIMES.decode(in.bytes());
        V value = values.decode(in.bytes());
        all.add(
            in.hasMore()
                ? new Timed<>(time, value, Arrival.read(in), in.flag(), current)
                : new Timed<>(time, value, Arrival.UNKNOWN, true, current));
      } while (in.hasMore());
      return join.apply(all);
    }

    @Override
    public List<Codec<A>> earlierVersions() {
      return values.earlierVersions().stream()
          .<Codec<A>>map(older -> new Stored<>(older, false, split, join))
          .toList();
    }
  }
}
