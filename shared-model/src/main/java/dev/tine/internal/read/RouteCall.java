package dev.tine.internal.read;

import dev.tine.RouteReads;
import dev.tine.Source;
import dev.tine.Window;
import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Histories;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.View;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.records.Applied;
import dev.tine.internal.records.Ref;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of a route that a topology has added, as of one txid. */
final class RouteCall extends StateCall implements RouteReads {
  private final View view;
  private final Scope scope;
  private int readings;
  private int records;
  private long bytes;

  RouteCall(View view, Scope scope) {
    super(view, new DrpcCall(view, scope));
    this.view = view;
    this.scope = scope;
  }

  /** Runs the route's code, which cannot hide a failure of the engine by catching it. */
  <T> T run(Function<RouteReads, T> code) {
    return call(() -> code.apply(this));
  }

  @Override
  void countReading() {
    if (++readings > Limits.READINGS_PER_ROUTE) {
      throw new LimitExceeded(
          "A query may read at most " + Limits.READINGS_PER_ROUTE + " readings of gauges.");
    }
  }

  @Override
  public List<Window> issuedPeriods(String statement, String subject, Instant before) {
    return guarded(
        () -> {
          scope.requireSubject(subject);
          return super.issuedPeriods(statement, subject, before);
        });
  }

  @Override
  public Instant historyFrom(Source<?> stream) {
    if (view.plan().stream(stream.name()).history().isEmpty()) {
      throw new IllegalStateException("Stream '%s' has no keepHistory.".formatted(stream.name()));
    }
    return Histories.wholeFrom(view.catalog(), view.plan(), stream.name(), view.now());
  }

  @Override
  @SuppressWarnings("unchecked") // A topology has one stream of a name, and so one type.
  public <T> Iterable<Kept<T>> history(Source<T> stream, String subject, Instant from, Instant to) {
    StreamSpec<T> spec = (StreamSpec<T>) view.plan().stream(stream.name());
    String digest = Own.subject(HistorySpec.requireSubject(subject));
    Instant whole = historyFrom(stream);
    return guarded(
        () -> {
          scope.requireSubject(subject);
          if (!from.isBefore(to)) {
            return List.of();
          }
          if (from.isBefore(whole)) {
            throw new TineException(
                TineException.Kind.CONFLICT,
                "This needs the records from %s on, and the history is complete only from %s."
                    .formatted(from, whole));
          }
          return () ->
              guarded(() -> new InOrder<>(spec, view.snapshot().scan(Ref.span(digest, from, to))));
        });
  }

  /** The records of one time are stored in no useful order, so they are read together. */
  private final class InOrder<T> implements Iterator<Kept<T>> {
    private final StreamSpec<T> stream;
    private final Rows rows;
    private final List<Applied> lastFirst = new ArrayList<>();
    private Instant time = Instant.MIN;
    private @Nullable Row ahead;

    InOrder(StreamSpec<T> stream, Rows rows) {
      this.stream = stream;
      this.rows = rows;
      this.ahead = rows.next();
    }

    @Override
    public boolean hasNext() {
      return !lastFirst.isEmpty() || guarded(this::readOneTime);
    }

    @Override
    public Kept<T> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return new KeptRecord<>(stream, time, lastFirst.remove(lastFirst.size() - 1));
    }

    private boolean readOneTime() {
      for (Row row = ahead; row != null; row = ahead) {
        Instant at = Ref.timeAt(row.key());
        if (!lastFirst.isEmpty() && !at.equals(time)) {
          break;
        }
        time = at;
        Applied record = Applied.in(row);
        count(record);
        if (!record.cancelled() && record.stream().equals(stream.storedName())) {
          lastFirst.add(record);
        }
        ahead = rows.next();
      }
      lastFirst.sort(Comparator.comparing(Applied::arrival).reversed());
      return !lastFirst.isEmpty();
    }
  }

  private void count(Applied record) {
    bytes += record.data().size();
    if (++records > Limits.RANGE_KEYS_PER_QUERY || bytes > Limits.LOADED_BYTES) {
      throw new LimitExceeded(
          "A query may read at most %s records and %s bytes of the history."
              .formatted(Limits.RANGE_KEYS_PER_QUERY, Limits.LOADED_BYTES));
    }
  }
}
