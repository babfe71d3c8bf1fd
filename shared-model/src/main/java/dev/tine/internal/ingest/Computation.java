package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Lists;
import dev.tine.internal.Refusal;
import dev.tine.internal.Rule;
import dev.tine.internal.catalog.Counters;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Witness;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.flow.CulpritSearch;
import dev.tine.internal.flow.FailedKeys;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Run;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.read.Loaded;
import dev.tine.internal.records.EventId;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Works out what a piece does as of one snapshot: which records apply, which are repeats, which are
 * dead letters, and the changes that result. A dead letter adds nothing to any state, because the
 * changes that count come from a run without it.
 */
final class Computation {
  /**
   * Finding a piece too slow takes a third of the time left, so halving it would use the time up.
   */
  private static final int PARTS_OF_A_SLOW_PIECE = 8;

  private final Batch.Context context;
  private final Piece piece;
  private final Work work;
  private final Offsets offsets;
  private final List<InputRecord> records;
  private final EventIds ids;
  private final Workspace.Shared shared;
  private final long tooSlowAt;

  /** By index into the records. */
  private final SortedMap<Integer, Throwable> failed = new TreeMap<>();

  /** Copies of an event fail as it did, without a run each. */
  private final Map<EventId.Event, Throwable> failedEvents = new HashMap<>();

  /** The records of a subject who is being erased. They use up their ids, and do nothing else. */
  private final Set<Integer> dropped = new HashSet<>();

  private int failures;
  private boolean oversized;

  /**
   * What the piece does.
   *
   * @param isFresh whether any of its messages had not been applied before
   * @param wasOversized whether it was one message that is past a limit
   * @param changed by the name of each state that has a condition, the keys that change
   * @param sinks those that it gives anything to
   */
  record Result(
      Tally tally,
      boolean isFresh,
      boolean wasOversized,
      List<Outcome.Letter> firstLetters,
      Map<String, List<String>> changed,
      Set<String> sinks) {}

  /** A run that did not fail. */
  private record Success(EventIds.Admission admission, List<Integer> ran, Workspace workspace) {}

  /** Takes whether no earlier computation of the batch can have committed. */
  Computation(Batch.Context context, Piece opened, Work work, boolean isFirst) {
    this.context = context;
    this.work = work;
    context.gate().see(work);
    this.offsets = new Offsets(opened, work.transaction(), isFirst);
    this.piece = TableItems.follow(offsets.piece(), offsets.fresh(), work);
    this.records =
        offsets.fresh().cardinality() == piece.messages().size()
            ? piece.records()
            : piece.records().stream()
                .filter(record -> offsets.fresh().get(record.message()))
                .toList();
    this.ids = new EventIds(piece.stream(), records, work);
    this.shared =
        new Workspace.Shared(work, new Loaded(work::get), new Loaded(work.view()::get), this::tick);
    this.tooSlowAt = work.now() + context.session().millisLeft() / 3;
  }

  /** Tells what {@link #apply} would do. */
  Result rehearse() {
    return new Result(tally(search()), false, oversized, List.of(), Map.of(), Set.of());
  }

  /** Adds all that the piece does to the transaction. */
  Result apply() {
    Success run = search();
    Transaction transaction = work.transaction();
    Tally tally = tally(run);
    long batch = context.session().database().host().random();
    offsets.store(transaction, work.now());
    if (piece.stream().hasEventIds()) {
      run.admission().admitted().forEach(record -> ids.store(transaction, record, work.now()));
    }
    if (!run.ran().isEmpty()) {
      InputRecord first = records.get(run.ran().get(0));
      Witness.offer(work, piece.stream(), first.data(), first.facts());
    }
    run.workspace().store(batch);
    List<Outcome.Letter> letters =
        Rejections.store(work, piece, records, failed, batch, context.before().messages());
    Counters.add(transaction, Own.RECORDS, piece.stream().isInner() ? 0 : tally.applied());
    Counters.add(
        transaction,
        Own.PENDING_LETTERS,
        tally.deadLetters() - (isReplay() ? offsets.fresh().cardinality() : 0));
    context.gate().add(transaction, tally);
    return new Result(
        tally,
        !offsets.fresh().isEmpty(),
        oversized,
        letters,
        run.workspace().watched(),
        run.workspace().sinks());
  }

  private Success search() {
    for (int i = 0; i < records.size(); i++) {
      screen(i);
    }
    while (true) {
      try {
        Success run = new CulpritSearch<>(new Runs(), records.size()).run();
        failed.putAll(run.admission().conflicts());
        dropErased();
        return run;
      } catch (LimitExceeded e) {
        if (piece.messages().size() > 1) {
          throw Cut.into(2, piece.messages().size());
        }
        failWholeMessage(requireNonNull(e.getMessage()));
        oversized = true;
      }
    }
  }

  /** Judges a record by what is known before any step has run. */
  private void screen(int index) {
    InputRecord record = records.get(index);
    HistorySpec.Filing filing = record.facts().filing();
    StreamSpec.Id id = record.facts().id();
    Throwable failure = record.failure();
    if (failure != null) {
      fail(index, failure);
    } else if (filing != null
        && filing.subject().equals(work.catalog().erasing())
        && work.keeps(Rule.ERASED_STAYS_OUT)) {
      dropped.add(index);
    } else if (id != null && id.time() != null && isTooOld(id.time()) && ids.isUnknown(index)) {
      fail(
          index,
          new Refusal(
              "Its time, %s, is further back than the stream remembers event ids, so it may be a copy."
                  .formatted(id.time())));
    }
  }

  private boolean isTooOld(Instant time) {
    return work.catalog().stream(piece.stream().name())
            .mayHaveForgotten(piece.stream(), time, work.now())
        && work.keeps(Rule.TOO_OLD_TO_TELL);
  }

  /**
   * A dead letter would keep the subject's bytes. But a message that has killed the function must
   * not be opened again.
   */
  private void dropErased() {
    String subject = work.catalog().erasing();
    if (!subject.isEmpty() && !piece.condemned()) {
      for (int index : List.copyOf(failed.keySet())) {
        InputRecord record = records.get(index);
        if (piece.stream()
            .subjectsIn(record.data().array(), record.opened())
            .equals(List.of(Optional.of(subject)))) {
          failed.remove(index);
          dropped.add(index);
        }
      }
    }
  }

  private Tally tally(Success run) {
    int applied = run.ran().size();
    int duplicates = piece.records().size() - applied - dropped.size() - failed.size();
    return new Tally(
        piece.messages().size(),
        records.size(),
        applied,
        duplicates,
        dropped.size(),
        failed.size(),
        failures);
  }

  /**
   * A message past a limit is one failure, however many records it has, so that it holds no source.
   */
  private void failWholeMessage(String cause) {
    List<Integer> admitted = admit(records.size(), Set.of()).admitted();
    fail(admitted.get(0), new IllegalArgumentException(cause));
    Throwable refusal = new Refusal(cause);
    admitted.subList(1, admitted.size()).forEach(i -> fail(i, refusal));
  }

  private EventIds.Admission admit(int end, Set<Integer> leftOut) {
    if (!piece.stream().hasEventIds() && failed.isEmpty() && leftOut.isEmpty()) {
      return new EventIds.Admission(Lists.view(end, index -> index), Map.of());
    }
    return ids.admit(end, this::isOut, leftOut, isReplay());
  }

  private boolean isOut(int index) {
    EventId.Event event = ids.eventOf(index);
    Throwable failureOfCopy =
        event == null || failedEvents.isEmpty() ? null : failedEvents.get(event);
    if (failureOfCopy != null && !failed.containsKey(index)) {
      fail(index, failureOfCopy);
    }
    return !failed.isEmpty() && failed.containsKey(index);
  }

  private void fail(int index, Throwable failure) {
    EventId.Event event = ids.eventOf(index);
    if (event != null) {
      failedEvents.put(event, failure);
    }
    if (failed.put(index, failure) == null && !(failure instanceof Refusal)) {
      Tally before = context.before();
      long others =
          before.covered() + piece.records().size() - records.size() + context.messagesAfter();
      context
          .gate()
          .require(
              new Gate.Failures(
                  before.failures() + ++failures, before.fresh() + records.size(), others),
              this::firstFailure);
    }
  }

  private String firstFailure() {
    return Faults.describe(
        failed.values().stream().filter(f -> !(f instanceof Refusal)).findFirst().orElseThrow());
  }

  private boolean isReplay() {
    return piece.messages().get(0).identity() instanceof Identity.OfDeadLetter;
  }

  private void tick() {
    if (piece.messages().size() > 1 && context.session().now() > tooSlowAt) {
      throw Cut.into(PARTS_OF_A_SLOW_PIECE, piece.messages().size());
    }
  }

  /** Runs the topology for the search. */
  private final class Runs implements CulpritSearch.Runs<Success> {
    @Override
    public CulpritSearch.Trial<Success> run(
        int end, Set<Integer> leftOut, Optional<FailedKeys> examined) {
      EventIds.Admission admission = admit(end, leftOut);
      List<Integer> ran =
          dropped.isEmpty()
              ? admission.admitted()
              : admission.admitted().stream().filter(i -> !dropped.contains(i)).toList();
      List<InputRecord> admitted =
          ran.size() == records.size() ? records : ran.stream().map(records::get).toList();
      Workspace workspace = new Workspace(shared, piece, admitted);
      Run.Result result =
          admitted.isEmpty()
              ? Run.Result.CLEAN
              : Run.of(
                  work.plan().graph(),
                  piece.stream().node(),
                  admitted,
                  workspace,
                  examined,
                  tuple -> {});
      return new CulpritSearch.Trial<>(
          end, ran, result, () -> new Success(admission, ran, workspace));
    }

    @Override
    public void fail(int record, Throwable failure) {
      Computation.this.fail(record, failure);
    }

    @Override
    public int failedCount() {
      return failed.size();
    }
  }
}
