package dev.tine.internal.operate;

import dev.tine.RetryableException;
import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.View;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.ingest.Giving;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.plan.Agenda;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.plan.Timing;
import dev.tine.internal.plan.Waiting;
import dev.tine.internal.plan.WatermarkSpec;
import dev.tine.internal.records.Passed;
import dev.tine.internal.records.Watermark;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Moves the watermarks, and gives what is due. A step's watermark is committed first, and from then
 * on a record behind it is a dead letter, so that what is given can no longer change.
 */
record Watermarks(Session session, Outbox outbox, Backlog backlog) {
  private static final long NONE = Waiting.NO_TIME;

  /** Where earlier sweeps have left a step. */
  private record Before(long watermark, long given) {
    static Before in(Snapshot snapshot, Timing.Step step) {
      return new Before(
          Passed.watermarkIn(snapshot.get(Passed.watermarkKey(step.name()))),
          Passed.of(snapshot, step.name()).given());
    }
  }

  /** Moves the streams' watermarks, by the records that had arrived by an epoch millisecond. */
  void survey(long arrivedBy) {
    for (StreamSpec<?> stream : session.plan().timing().streams()) {
      new Survey(session, stream, backlog.of(stream.name())).run(arrivedBy);
    }
  }

  /** The steps on whose results a function may have died. */
  List<Timing.Step> suspects() {
    return session.plan().timing().steps().stream()
        .filter(step -> !session.database().read(view -> Giving.attemptsOn(view, step)).isEmpty())
        .toList();
  }

  /**
   * Returns whether all that is due in some steps has been given. If one fails, it does the rest
   * and throws.
   */
  boolean advance(List<Timing.Step> steps) {
    long deadline = session.now() + session.millisLeft() / 2;
    boolean all = true;
    List<RuntimeException> failures = new ArrayList<>();
    for (Timing.Step step : steps) {
      try {
        all &= advance(step, deadline);
      } catch (TineException | RetryableException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return all;
  }

  /** The steps whose results a close must wait for, since it would freeze their windows. */
  static Map<String, Long> awaitedByClose(View view) {
    Map<String, Long> complete = new TreeMap<>();
    for (StateSpec<?, ?, ?> state : view.plan().states()) {
      if (state.keys().hasWindows() && !state.rules().acceptsLate()) {
        for (Timing.Step step : view.plan().timing().before(view.plan().nodeOf(state))) {
          completeOf(view, step).ifPresent(time -> complete.put(step.name(), time));
        }
      }
    }
    return complete;
  }

  /**
   * The time before which a step has no result still to give. One whose watermark has never moved,
   * and in which nothing waits, has none: it holds nothing up, however long its streams stay empty.
   */
  private static Optional<Long> completeOf(View view, Timing.Step step) {
    Passed passed = Passed.of(view.snapshot(), step.name());
    if (passed.complete() == NONE) {
      return firstDue(view, step, NONE).map(due -> NONE);
    }
    if (step.waiting().table().isEmpty()) {
      return Optional.of(passed.complete());
    }
    // A record may begin to wait for a table when the watermark has passed its time.
    long first = firstDue(view, step, passed.given()).orElse(Long.MAX_VALUE);
    return Optional.of(Math.min(passed.complete(), first - 1 - step.waiting().reach()));
  }

  private boolean advance(Timing.Step step, long deadline) {
    Before before = session.database().read(view -> Before.in(view.snapshot(), step));
    long watermark = session.write(work -> move(work, step)).result();
    // The timers that a table's batch sets lie just past the watermark, and it has tried them.
    boolean hasTable = step.waiting().table().isPresent();
    boolean all =
        new Giving(session, outbox, step, deadline, hasTable || before.given() < before.watermark())
            .give(before.given(), watermark + (hasTable ? 1 : 0));
    session.write(work -> note(work, step, watermark, all));
    return all;
  }

  /** A step's watermark is the least of those of its streams and of the steps before it. */
  private static long move(Work work, Timing.Step step) {
    Timing timing = work.plan().timing();
    long least = ofStreams(work, timing.streamsOf(step));
    for (Timing.Step earlier : timing.before(step.node())) {
      if (!earlier.name().equals(step.name()) && work.keeps(Rule.RESULTS_HOLD_LATER_STEPS)) {
        least = Math.min(least, completeOf(work.view(), earlier).orElse(least));
      }
    }
    long before = Passed.watermarkIn(work.transaction().get(Passed.watermarkKey(step.name())));
    if (least <= before) {
      return before;
    }
    Passed.storeWatermark(work.transaction(), step.name(), least);
    return least;
  }

  /**
   * A stream's first records may be of any age. So one that has had none is passed over only a lag
   * after the others' first, and only if it is known to be empty for as far as those are read.
   */
  private static long ofStreams(Work work, List<StreamSpec<?>> streams) {
    long least = Long.MAX_VALUE;
    long begun = Long.MAX_VALUE;
    long read = NONE;
    List<Watermark> empty = new ArrayList<>();
    for (StreamSpec<?> stream : streams) {
      Watermark watermark = Watermark.of(work.transaction().snapshot(), stream);
      least = Math.min(least, watermark.time());
      if (watermark.greatest() != NONE) {
        begun = Math.min(begun, watermark.firstArrival());
        read = Math.max(read, watermark.applied());
      } else if (stream.watermark().flatMap(WatermarkSpec::time).isPresent()) {
        empty.add(watermark);
      }
    }
    for (Watermark one : empty) {
      if (one.time() < begun || (one.applied() < read && work.keeps(Rule.UNREAD_STREAM_HOLDS))) {
        return NONE;
      }
    }
    return least;
  }

  private static Passed note(Work work, Timing.Step step, long watermark, boolean all) {
    var unused = work.transaction().get(Passed.key(step.name()));
    Passed before = Passed.of(work.transaction().snapshot(), step.name());
    Passed next;
    if (all) {
      // A noted result may have been given by a batch, or erased.
      Giving.attemptsOn(work.view(), step).forEach(left -> work.transaction().delete(left.key()));
      // Only the records that really wait for a table hold up the steps that follow.
      long complete = watermark - (step.waiting().table().isPresent() ? 0 : step.waiting().reach());
      next =
          new Passed(
              Math.max(before.given(), watermark), Math.max(before.complete(), complete), NONE);
    } else {
      long since = before.behindSince() == NONE ? work.now() : before.behindSince();
      next = new Passed(before.given(), before.complete(), since);
    }
    if (!next.equals(before)) {
      work.transaction().put(Passed.key(step.name()), next.encode());
    }
    return next;
  }

  /** The first time after another at which a step has something due. */
  private static Optional<Long> firstDue(View view, Timing.Step step, long after) {
    return step.waiting().agendas().stream()
        .flatMap(agenda -> view.layout().live(agenda.state()).stream())
        .map(live -> new Span(live.key(Agenda.key(after + 1, "")), Keys.past(live.key(""))))
        .flatMap(span -> view.snapshot().scan(span).take(1).stream())
        .map(row -> new Agenda.Item(Keys.text(row.key()), List.of()).due())
        .min(Long::compare);
  }
}
