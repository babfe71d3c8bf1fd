package dev.tine.internal.read;

import dev.tine.Gauge;
import dev.tine.State;
import dev.tine.StateReader;
import dev.tine.StateReads;
import dev.tine.Window;
import dev.tine.Windowed;
import dev.tine.internal.Signal;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Histories;
import dev.tine.internal.catalog.View;
import dev.tine.internal.flow.GaugeReader;
import dev.tine.internal.flow.Reader;
import dev.tine.internal.flow.States;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.plan.Basis;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.records.Issued;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The states, as user code reads them outside of a step. */
public sealed class StateCall implements StateReads, Reader.Guard permits RouteCall {
  private final View view;
  private final States states;
  private @Nullable RuntimeException engineFailure;

  public StateCall(View view, States states) {
    this.view = view;
    this.states = states;
  }

  /** Runs user code, which cannot hide a failure of the engine by catching it. */
  public <T> T call(Supplier<T> code) {
    engineFailure = null;
    T result;
    try {
      result = code.get();
    } catch (RuntimeException e) {
      throw engineFailure == null ? e : engineFailure;
    }
    if (engineFailure != null) {
      throw engineFailure;
    }
    return result;
  }

  @Override
  public <T> T guarded(Supplier<T> read) {
    try {
      return read.get();
    } catch (StoreException | Signal | TineException e) {
      engineFailure = e;
      throw e;
    }
  }

  @Override
  @SuppressWarnings("unchecked") // A topology has one state of a name, and so one pair of types.
  public <K, V> StateReader<K, V> state(State<K, V> state) {
    return new Reader<>(states, this, (StateSpec<K, ?, V>) view.plan().state(state.name()));
  }

  @Override
  @SuppressWarnings("unchecked") // Likewise.
  public <K> Gauge.Reader<K> gauge(Gauge<K> gauge) {
    StateSpec<Windowed<K>, ?, ?> readings =
        (StateSpec<Windowed<K>, ?, ?>) view.plan().state(gauge.name());
    return new GaugeReader<>(
        readings.keys(),
        (keys, visitor) ->
            guarded(
                () -> {
                  states.range(
                      readings,
                      new States.Range(keys, false),
                      (key, values) -> {
                        countReading();
                        return visitor.test(key, values);
                      });
                  return keys;
                }));
  }

  /** A close reads a gauge however long that takes, and a route has a limit. */
  void countReading() {}

  @Override
  public Instant closedBefore() {
    long millis = states.closedBefore();
    return millis == Lateness.NO_CLOSE ? Instant.MIN : Instant.ofEpochMilli(millis);
  }

  @Override
  public List<Window> issuedPeriods(String statement, String subject, Instant before) {
    for (Trigger<?, ?> trigger : view.plan().billed()) {
      if (trigger.name().equals(statement) && trigger.basis() instanceof Basis.Computed lines) {
        KeyShape<?> keys = lines.statement().keys();
        Rows issued = guarded(() -> view.snapshot().scan(Issued.span(statement, subject)));
        return Stream.generate(() -> guarded(() -> Optional.ofNullable(issued.next())))
            .takeWhile(Optional::isPresent)
            .map(row -> Issued.stateKey(row.orElseThrow().key()))
            .filter(keys::fits)
            .map(keys::windowOf)
            // Keys sort by name, and the periods of one name start up to 36 hours apart by zone.
            .takeWhile(period -> period.start().minus(Duration.ofDays(2)).isBefore(before))
            .filter(period -> period.start().isBefore(before))
            .distinct()
            .sorted(Comparator.comparing(Window::start))
            .toList();
      }
    }
    throw new IllegalArgumentException("There is no statement '%.100s'.".formatted(statement));
  }

  @Override
  public Instant completeFrom(State<?, ?> state) {
    return Histories.completeFrom(view.catalog(), view.plan(), view.plan().state(state.name()));
  }
}
