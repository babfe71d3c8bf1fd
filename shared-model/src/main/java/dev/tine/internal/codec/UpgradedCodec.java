package dev.tine.internal.codec;

import dev.tine.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A codec together with readers of the forms that came before it. */
public record UpgradedCodec<T>(Codec<T> current, List<Codec<T>> earlierVersions)
    implements Codec<T> {

  /** See {@link Codec#upgradedFrom}. */
  public static <O, T> Codec<T> of(
      Codec<T> current, Codec<O> older, Function<? super O, ? extends T> upgrade) {
    if (!current.earlierVersions().isEmpty()) {
      throw new IllegalArgumentException(
          "Codec '%s' is already an upgrade. Declare each version as an upgrade of the one before it."
              .formatted(current.name()));
    }
    List<Codec<T>> earlier = new ArrayList<>();
    for (Codec<O> version : older.earlierVersions()) {
      earlier.add(new Reader<O, T>(version, upgrade));
    }
    earlier.add(new Reader<O, T>(older, upgrade));
    return new UpgradedCodec<>(current, List.copyOf(earlier));
  }

  @Override
  public String name() {
    return current.name();
  }

  @Override
  public byte[] encode(T value) {
    return current.encode(value);
  }

  @Override
  public T decode(byte[] bytes) {
    return current.decode(bytes);
  }

  @Override
  public boolean isNumber() {
    return current.isNumber();
  }

  private record Reader<O, T>(Codec<O> stored, Function<? super O, ? extends T> upgrade)
      implements Codec<T> {
    @Override
    public String name() {
      return stored.name();
    }

    @Override
    public byte[] encode(T value) {
      throw new UnsupportedOperationException("An earlier version is only ever read.");
    }

    @Override
    public T decode(byte[] bytes) {
      return upgrade.apply(stored.decode(bytes));
    }
  }
}
