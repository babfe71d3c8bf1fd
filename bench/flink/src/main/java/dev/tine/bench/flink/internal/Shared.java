package dev.tine.bench.flink.internal;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Lets a job's functions, which Flink serializes, reach an object of the JVM that runs them. */
final class Shared<T> implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1;
  private static final Map<UUID, Object> OBJECTS = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();
  private final Class<T> type;

  Shared(Class<T> type, T object) {
    this.type = type;
    OBJECTS.put(id, object);
  }

  T get() {
    return type.cast(requireNonNull(OBJECTS.get(id)));
  }

  @Override
  public void close() {
    OBJECTS.remove(id);
  }
}
