package dev.tine.internal.flow;

import dev.tine.Gauge;
import dev.tine.Windowed;
import dev.tine.internal.aggregate.Levels;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.keys.KeyWindows;
import dev.tine.internal.keys.Selection;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a gauge, whose state lists a key's readings newest first.
 *
 * @param ranges shows the selected keys with their values, for as long as the visitor wants more
 */
public record GaugeReader<K>(
    KeyShape<Windowed<K>> keys, BiConsumer<Selection, BiPredicate<String, List<Value>>> ranges)
    implements Gauge.Reader<K> {
  @Override
  public Levels over(K key, Instant from, Instant to) {
    Levels levels = new Levels(from, to);
    Selection all = readingsOf(key);
    add(levels, all.from(from).to(to));
    add(levels, all.to(from));
    levels.settle();
    return levels;
  }

  private void add(Levels levels, Selection some) {
    if (!levels.isComplete()) {
      ranges.accept(
          some,
          (key, values) -> {
            levels.add(keys.windowOf(key).start(), values);
            return !levels.isComplete();
          });
    }
  }

  public Selection readingsOf(K key) {
    List<@Nullable String> parts =
        keys.texts(keys.encode(new Windowed<>(key, KeyWindows.Readings.at(Instant.EPOCH))));
    return Selection.of(keys, parts.subList(0, parts.size() - 1));
  }
}
