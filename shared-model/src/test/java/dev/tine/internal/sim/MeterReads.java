package dev.tine.internal.sim;

import dev.tine.internal.TineException;
import dev.tine.internal.read.Events;
import dev.tine.internal.read.Queries;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.StoreException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The queries of a {@link Meter}, each with the check of its reply. */
record MeterReads(Meter meter, History history, Trace trace) {
  private static final int KEYS = Meter.SUBJECTS * Meter.DAYS;

  static Events.Filter allOf(int subject) {
    return new Events.Filter(Meter.subject(subject), Instant.MIN, Instant.MAX);
  }

  /** Every total, page after page. */
  static long[] export(Queries queries) {
    StateSpec<?, ?, ?> state = queries.plan().state(Meter.STATE);
    long[] totals = new long[KEYS];
    new Contents(queries)
        .export(state, (key, total) -> totals[Meter.placeOf(state, key)] += (Long) total);
    return totals;
  }

  Task any(Dice dice) {
    Views views = Views.fromNow(meter, history);
    int subject = dice.between(0, 1);
    return switch (dice.between(0, 4)) {
      case 0 -> task("export", queries -> exported(export(queries), views));
      case 1 ->
          task(
              "events",
              queries -> listed(new Contents(queries).events(allOf(subject)), subject, views));
      default ->
          task(
              "all",
              queries ->
                  called(queries.drpc("all", "", Stream::<Object>builder).build().toList(), views));
    };
  }

  /** Named keys show whole txids of one generation. */
  private Runnable called(List<Object> rows, Views views) {
    long[] totals =
        rows.stream().mapToLong(row -> Long.parseLong(((String) row).split(" ", -1)[0])).toArray();
    int finalDays =
        (int) rows.stream().filter(row -> ((String) row).endsWith("true")).count() / Meter.SUBJECTS;
    return () ->
        require(
            totals,
            finalDays == 0 ? views : views.seeingFinal(finalDays),
            all ->
                all.stream()
                    .anyMatch(view -> keys(views).allMatch(key -> view[key] == totals[key])));
  }

  /** Each key of an export shows a committed total, and all are of one generation. */
  private Runnable exported(long[] totals, Views views) {
    return () ->
        require(
            totals,
            views,
            all ->
                keys(views)
                    .allMatch(key -> all.stream().anyMatch(view -> view[key] == totals[key])));
  }

  private Runnable listed(List<Events.Event> events, int subject, Views views) {
    return () -> {
      if (!views.isBeingErased(subject)) {
        List<Use> seen = events.stream().map(event -> Use.parse(event.data())).toList();
        List<Use> least =
            uses(
                new Accounts(meter, history, commit -> commit < views.commitsBefore(), 0), subject);
        List<Use> most = uses(new Accounts(meter, history), subject);
        if (Set.copyOf(seen).size() < seen.size()
            || !seen.containsAll(least)
            || !most.containsAll(seen)) {
          throw new Violation(
              "The events were %s, and not from %s up to %s.".formatted(seen, least, most));
        }
      }
    };
  }

  private static List<Use> uses(Accounts accounts, int subject) {
    return accounts.lines.stream()
        .map(line -> line.use)
        .filter(use -> use.subject() == subject)
        .toList();
  }

  private static IntStream keys(Views views) {
    return IntStream.range(0, KEYS).filter(key -> !views.isBeingErased(key / Meter.DAYS));
  }

  private void require(long[] totals, Views views, Predicate<List<long[]>> explains) {
    trace.note(Event.CHECKED_QUERY);
    List<List<long[]>> generations = views.byGeneration();
    if (generations.stream().noneMatch(explains)) {
      throw new Violation(
          "A query saw %s, but the committed totals were one of %s."
              .formatted(
                  Arrays.toString(totals),
                  generations.stream()
                      .map(all -> all.stream().map(Arrays::toString).toList())
                      .toList()));
    }
  }

  private static Task task(String name, Function<Queries, Runnable> query) {
    return new Task(
        name,
        List.of(),
        (engine, now) -> {
          try {
            return query.apply(engine.queries());
          } catch (StoreException e) {
            return () -> {};
          } catch (TineException e) {
            if (e.kind() != TineException.Kind.UNAVAILABLE
                && !e.getMessage().contains("since the first page")) {
              throw e;
            }
            return () -> {};
          }
        });
  }
}
