package dev.tine.internal.operate;

import dev.tine.Window;
import dev.tine.Windowed;
import dev.tine.internal.Rule;
import dev.tine.internal.aggregate.Levels;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.View;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.GaugeReader;
import dev.tine.internal.keys.Cuts;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.plan.Basis;
import dev.tine.internal.read.Loaded;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A line for each key of a gauge and each of its periods, from the last closed one back to its
 * first reading.
 */
final class LevelLines<K> implements Lines {
  /** A page ends once it has read so many readings, each period counting as a hundred. */
  private static final int PAGE_READINGS = 50_000;

  private static final int READINGS_OF_A_PERIOD = 100;

  private final View view;
  private final Basis.Levels<K> basis;
  private final StateSpec<Windowed<K>, ?, BigDecimal> state;
  private final Generation live;
  private final Instant before;
  private final GaugeReader<K> gauge;
  private final Loaded terms;
  private long read;

  LevelLines(View view, Basis.Levels<K> basis, Generation live, Instant before) {
    this.view = view;
    this.basis = basis;
    this.state = basis.readings();
    this.live = live;
    this.before = before;
    this.terms = new Loaded(view::get);
    this.gauge =
        new GaugeReader<>(
            state.keys(),
            (keys, visitor) ->
                view.scan(state, keys)
                    .visit(
                        row -> {
                          read++;
                          return visitor.test(Keys.text(row.key()), row.values());
                        }));
  }

  /**
   * A page starts with the first key from some text on. If an earlier page has begun on that key, a
   * time follows.
   */
  @Override
  public Page page(String start) {
    List<String> words = List.of(start.split(" ", -1));
    String from = words.get(0);
    List<Line> lines = new ArrayList<>();
    while (read < PAGE_READINGS) {
      Row row = view.snapshot().scan(new Span(live.key(from), Keys.past(live.key("")))).next();
      if (row == null) {
        return new Page(lines, Optional.empty());
      }
      String reading = Keys.text(row.key());
      K key = state.storedKey(reading).key();
      String prefix = gauge.readingsOf(key).span().from();
      boolean resumes = words.size() > 1 && prefix.equals(words.get(0));
      Optional<Instant> rest =
          add(reading, key, resumes ? Instant.parse(words.get(1)) : before, lines);
      if (rest.isPresent()) {
        return new Page(lines, Optional.of(prefix + " " + rest.get()));
      }
      from = KeyText.past(prefix);
      read += READINGS_OF_A_PERIOD;
    }
    return new Page(lines, Optional.of(from));
  }

  /**
   * Adds a key's periods that end by a time. If the page fills up, it returns how far back it has
   * got.
   */
  private Optional<Instant> add(String reading, K key, Instant until, List<Line> lines) {
    String subject = state.rules().subjectOf(reading);
    try {
      Cuts periods = basis.periods().apply(key, terms);
      for (Instant end = periods.containing(until).get(0).start(); ; ) {
        Window period = periods.containing(end.minusNanos(1)).get(0);
        Levels levels = gauge.over(key, period.start(), period.end());
        if (levels.peak() == null) {
          return Optional.empty();
        }
        String line = basis.lines().encode(new Windowed<>(key, period));
        lines.add(
            new Line(
                line,
                subject,
                basis.lines().shown(line),
                () -> basis.value().apply(levels),
                levels.isIdle()));
        end = period.start();
        read += READINGS_OF_A_PERIOD;
        if (read >= PAGE_READINGS) {
          return Optional.of(end);
        }
      }
    } catch (RuntimeException e) {
      var unused = Faults.blameable(e);
      List<@Nullable String> parts = state.keys().texts(reading);
      Supplier<@Nullable Object> failing =
          () -> {
            throw e;
          };
      lines.add(new Line(reading, subject, parts.subList(0, parts.size() - 1), failing, false));
      return Optional.empty();
    }
  }

  @Override
  public List<String> gone(List<String> keys) {
    return keys.stream().filter(key -> !fits(key) || isGone(basis.lines().decode(key))).toList();
  }

  private boolean isGone(Windowed<K> line) {
    Window period = line.window();
    if (view.scan(state, gauge.readingsOf(line.key()).to(period.end())).next() == null) {
      return true;
    }
    try {
      return view.snapshot().keeps(Rule.REPLACED_PERIOD_IS_CREDITED)
          && !basis.periods().apply(line.key(), terms).containing(period.start()).contains(period);
    } catch (RuntimeException e) {
      // The close has named the key, and nothing shows that its entries are wrong.
      var unused = Faults.blameable(e);
      return false;
    }
  }

  @Override
  public boolean fits(String key) {
    try {
      return basis.lines().fits(key) && basis.lines().encode(basis.lines().decode(key)).equals(key);
    } catch (IllegalArgumentException | DateTimeException e) {
      return false;
    }
  }
}
