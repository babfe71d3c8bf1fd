package dev.tine.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.tine.Window;
import dev.tine.Windowed;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.keys.KeyWindows;
import dev.tine.internal.keys.WindowScheme;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** A step's tuples, with the keys that each belongs under. */
public final class Grouping<K, T> {
  /** Shows a tuple with each of its keys. */
  private interface Keys<K, T> {
    void of(T tuple, BiConsumer<K, T> out);
  }

  private final Node<T> input;
  private final Keys<K, T> keys;
  private final Supplier<KeyShape<K>> shape;

  private Grouping(Node<T> input, Keys<K, T> keys, Supplier<KeyShape<K>> shape) {

    this.input = input;
    this.keys = keys;
    this.shape = shape;
  }

  public static <K, T> Grouping<K, T> by(
      Node<T> input, Function<? super T, ? extends K> key, Class<K> type) {
    return new Grouping<>(
        input,
        (tuple, out) -> out.accept(requireNonNull(key.apply(tuple), "A key is null."), tuple),
        () -> KeyShape.of(type));
  }

  /** Divides the groups by windows that all keys share. */
  public Grouping<Windowed<K>, T> window(WindowScheme windows, Function<? super T, Instant> time) {
    return within(new KeyWindows.Shared(windows), time, (tuple, at) -> windows.containing(at));
  }

  /** Divides the groups by the windows that each tuple names. */
  public Grouping<Windowed<K>, T> ownWindow(
      Function<? super T, WindowScheme> windows, Function<? super T, Instant> time) {
    return within(
        new KeyWindows.Own(),
        time,
        (tuple, at) -> {
          WindowScheme own = windows.apply(tuple);
          if (own.lateness() != null || own.retention() != null) {
            throw new IllegalArgumentException(
                "Windows that a key has of its own cannot have an allowed lateness or a retention.");
          }
          return own.containing(at);
        });
  }

  /** Divides the groups by the exact time of each tuple. */
  public Grouping<Windowed<K>, T> readings(Function<? super T, Instant> time) {
    return within(
        new KeyWindows.Readings(), time, (tuple, at) -> List.of(KeyWindows.Readings.at(at)));
  }

  private Grouping<Windowed<K>, T> within(
      KeyWindows kind,
      Function<? super T, Instant> time,
      BiFunction<T, Instant, List<Window>> windows) {
    return new Grouping<>(
        input,
        (tuple, out) -> {
          for (Window window : windows.apply(tuple, time.apply(tuple))) {
            keys.of(tuple, (key, same) -> out.accept(new Windowed<>(key, window), same));
          }
        },
        () -> shape().windowed(kind));
  }

  public Node<T> input() {
    return input;
  }

  /** How the keys are stored. Only a persistent step asks, so others may group by anything. */
  public KeyShape<K> shape() {
    return shape.get();
  }

  void each(Run run, BiConsumer<K, T> out) {
    run.each(input, tuple -> keys.of(tuple, out));
  }
}
