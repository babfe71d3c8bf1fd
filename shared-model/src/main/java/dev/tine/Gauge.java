package dev.tine;

import dev.tine.internal.Refusal;
import dev.tine.internal.flow.Node;
import dev.tine.internal.keys.Changeover;
import dev.tine.internal.keys.Cuts;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.keys.KeyWindows;
import dev.tine.internal.plan.Basis;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.state.StateSpec;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A stored level for each key, such as gigabytes in use, of which each reading holds until the
 * next. {@link GroupedStream#persistentGauge} declares one.
 *
 * <pre>{@code
 * topology.newDrpcStream("gb-hours", Span.class)
 *     .stateQuery(storage, (gauge, span) -> List.of(
 *         gauge.over(span.customer(), span.from(), span.to()).sum(Duration.ofHours(1), 6)));
 * }</pre>
 *
 * @param <K> the type of a key
 */
public final class Gauge<K> {
  final StateSpec<Windowed<K>, ?, BigDecimal> spec;
  final Node<?> node;
  private final State<Windowed<K>, BigDecimal> readings;
  private final KeyShape<K> keys;

  Gauge(State<Windowed<K>, BigDecimal> readings, KeyShape<K> keys) {
    this.keys = keys;
    this.readings = readings;
    this.spec = readings.spec;
    this.node = readings.node;
  }

  /** The name of the state that holds its readings. */
  public String name() {
    return spec.name();
  }

  /** Keeps the readings stored under its first name, as {@link State#renamedFrom} does. */
  public Gauge<K> renamedFrom(String firstName) {
    readings.renamedFrom(firstName);
    return this;
  }

  /** Lets it come back with readings missing, as {@link State#acceptGaps} does. */
  public Gauge<K> acceptGaps() {
    readings.acceptGaps();
    return this;
  }

  /** Says that the first part of each key is the subject, as {@link State#bySubject()} does. */
  public Gauge<K> bySubject() {
    readings.bySubject();
    return this;
  }

  /** Like {@link #bySubject()}, for the component of the key's record that has this name. */
  public Gauge<K> bySubject(String part) {
    readings.bySubject(part);
    return this;
  }

  /**
   * Lets a reading from before the time of a {@code tine close} hold from its own time, as {@link
   * State#acceptLate} does. Without this, such a reading becomes a dead letter.
   */
  public Gauge<K> acceptLate() {
    readings.acceptLate();
    return this;
  }

  /** Accepts that the readings depend on where batches are cut, as {@link State#perBatch} does. */
  public Gauge<K> perBatch() {
    readings.perBatch();
    return this;
  }

  /**
   * Has {@code tine close} issue each key's level over each closed period, with adjustments as
   * {@link State#emitOnClose} makes them. A period needs no reading of its own, but one in which no
   * level other than 0 has held is not issued. An entry's key has its period as the second part,
   * and that period's bounds as the last.
   *
   * <pre>{@code
   * storage.emitOnClose("gb-hours", Windows.months(zone), level -> level.sum(Duration.ofHours(1), 6));
   * }</pre>
   *
   * @param periods may not slide, and have no allowed lateness and no retention
   */
  public Gauge<K> emitOnClose(String name, Windows periods, Function<? super Summary, ?> value) {
    Cuts cuts = Changeover.requireTiling(periods.scheme.ownCuts());
    return bill(name, (key, states) -> cuts, value);
  }

  /**
   * Like {@link #emitOnClose(String, Windows, Function)}, for the {@linkplain Versions#periods
   * periods} that each key's terms give when the close runs. A key with no terms is named, and the
   * others are issued.
   */
  public <L, W> Gauge<K> emitOnClose(
      String name,
      State<L, Versions<W>> terms,
      Function<? super K, ? extends L> termsKey,
      Function<? super W, Windows> periods,
      Function<? super Summary, ?> value) {
    return bill(
        name,
        (key, states) -> {
          Versions<W> versions =
              states.of(terms.spec, terms.spec.keys().encode(termsKey.apply(key)));
          if (versions == null) {
            throw new Refusal("State '%s' has no terms for it.".formatted(terms.name()));
          }
          return versions.periods(periods).scheme.cuts();
        },
        value);
  }

  private Gauge<K> bill(
      String name,
      BiFunction<K, Trigger.Totals, Cuts> periods,
      Function<? super Summary, ?> value) {
    Basis basis = new Basis.Levels<>(spec, keys.windowed(new KeyWindows.Own()), periods, value);
    readings.plan.addTrigger(new Trigger<>(name, spec, Optional.empty(), basis));
    return this;
  }

  /**
   * Reads the committed readings of a gauge. Only Tine implements this, and a release may add
   * methods.
   *
   * @param <K> the type of a key
   */
  public interface Reader<K> {
    /**
     * The level of a key from one time up to another. It reads the readings in that span and the
     * last one before it, however long ago that was, and none of the key's other history.
     *
     * @throws IllegalArgumentException if {@code to} is before {@code from}
     */
    Summary over(K key, Instant from, Instant to);

    /** The level of a key over a window. */
    default Summary over(K key, Window window) {
      return over(key, window.start(), window.end());
    }
  }

  /** What a level was over a span of time. Only Tine implements this. */
  public interface Summary {
    /**
     * The sum of each level times how long it held. Time before the key's first reading adds
     * nothing, and its last reading holds to the end of the span, also if that is in the future.
     * Only the result is rounded, half to even, and it has no trailing zeros.
     *
     * @param unit the unit of time: an hour gives gigabyte-hours, and the whole span gives the mean
     * @param places decimal places, from 0 to 100
     */
    BigDecimal sum(Duration unit, int places);

    /** The greatest level that held in the span, or null if none did. */
    @Nullable BigDecimal peak();
  }
}
