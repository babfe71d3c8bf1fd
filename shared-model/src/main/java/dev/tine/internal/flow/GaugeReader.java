package dev.tine.internal.flow;

import dev.tine.Gauge;
import dev.tine.Windowed;
import dev.tine.internal.aggregate.Levels;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.keys.KeyWindows;
import dev.tine.internal.keys.Selection;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A gauge, as one run of a step reads it. Its state lists a key's readings newest first. */
record GaugeReader<K>(Reader<Windowed<K>, BigDecimal> readings) implements Gauge.Reader<K> {
  @Override
  public Gauge.Summary over(K key, Instant from, Instant to) {
    Levels levels = new Levels(from, to);
    Selection all = readingsOf(key);
    add(levels, all.from(from).to(to));
    add(levels, all.to(from));
    levels.settle();
    return levels;
  }

  private void add(Levels levels, Selection keys) {
    if (!levels.isComplete()) {
      readings.visit(
          new States.Range(keys, false),
          (key, values) -> {
            levels.add(readings.state().keys().windowOf(key).start(), values);
            return !levels.isComplete();
          });
    }
  }

  private Selection readingsOf(K key) {
    KeyShape<Windowed<K>> keys = readings.state().keys();
    List<@Nullable String> parts =
        keys.texts(keys.encode(new Windowed<>(key, KeyWindows.Readings.at(Instant.EPOCH))));
    return Selection.of(keys, parts.subList(0, parts.size() - 1));
  }
}
