package dev.tine.internal.operate;

import dev.tine.internal.catalog.View;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.GaugeReader;
import dev.tine.internal.plan.Basis;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.read.Loaded;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.state.StateSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells which keys of a state count in closed periods only. A gauge's reading counts for as long as
 * it holds, so one from before a close may still be billed by the next.
 */
final class Settled {
  private final View view;
  private final StateSpec<?, ?, ?> state;
  private final List<Readings<?>> gauges = new ArrayList<>();

  Settled(View view, StateSpec<?, ?, ?> state) {
    this.view = view;
    this.state = state;
    for (Trigger<?, ?> trigger : view.plan().billed()) {
      if (trigger.state().name().equals(state.name())
          && trigger.basis() instanceof Basis.Levels<?> levels) {
        gauges.add(new Readings<>(levels));
      }
    }
  }

  /** Takes an encoded key. Keys that come in order cost one read for each key of a gauge. */
  boolean has(String key) {
    return state.rules().endsBy(key, view.catalog().closedBefore())
        && gauges.stream().allMatch(gauge -> gauge.isReplaced(key));
  }

  private final class Readings<K> {
    private final Basis.Levels<K> basis;
    private @Nullable K last;
    private Instant firstOpen = Instant.MIN;

    Readings(Basis.Levels<K> basis) {
      this.basis = basis;
    }

    boolean isReplaced(String reading) {
      K key = basis.readings().storedKey(reading).key();
      if (!Objects.equals(key, last)) {
        last = key;
        firstOpen = inForceAt(key, openFrom(key));
      }
      return state.keys().windowOf(reading).start().isBefore(firstOpen);
    }

    private Instant openFrom(K key) {
      Instant closed = Instant.ofEpochMilli(view.catalog().closedBefore());
      try {
        return basis.periods().apply(key, new Loaded(view::get)).containing(closed).get(0).start();
      } catch (RuntimeException e) {
        // The close names a key that has no periods, and bills the others.
        var unused = Faults.blameable(e);
        return closed;
      }
    }

    /** The time of a key's last reading up to an instant. */
    private Instant inForceAt(K key, Instant time) {
      GaugeReader<K> gauge = new GaugeReader<>(basis.readings().keys(), (keys, visitor) -> {});
      Row row = view.scan(state, gauge.readingsOf(key).to(time.plusNanos(1))).next();
      return row == null ? Instant.MIN : state.keys().windowOf(Keys.text(row.key())).start();
    }
  }
}
