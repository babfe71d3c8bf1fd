package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.OnConflict;
import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Refusal;
import dev.tine.internal.commit.Attachment;
import dev.tine.internal.commit.Change;
import dev.tine.internal.flow.CulpritSearch;
import dev.tine.internal.flow.FailedKeys;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Run;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Works out in memory what a piece does: which records apply, which are repeats, which are dead
 * letters, and the cells that result. A dead letter adds nothing to any state, because the changes
 * that count come from a run without it.
 */
final class Computation {
  private final Piece piece;
  private final Receipts receipts;
  private final List<InputRecord> records;
  private final Workspace.Shared shared;
  private final FailureCheck check;

  /** By index into the records. */
  private final SortedMap<Integer, Throwable> failed = new TreeMap<>();

  /** Copies of an event fail as it did, without a run each. */
  private final Map<InputRecord.Event, Throwable> failedEvents = new HashMap<>();

  private int failures;

  /** Is told of each failure that counts towards the failure limit, and throws at one too many. */
  interface FailureCheck {
    void require(int failed, int records, Supplier<String> firstCause);
  }

  /**
   * What the piece does.
   *
   * @param commitBefore the epoch millisecond at which a window that it changes closes
   * @param wasOversized whether it was one message that is past a limit
   */
  record Result(
      List<Change> changes,
      List<Attachment> attachments,
      List<Rejected> rejected,
      long commitBefore,
      Tally tally,
      Footprint footprint,
      boolean wasOversized,
      Aftermath aftermath) {}

  record Rejected(InputRecord record, String cause) {}

  /** A run that did not fail. */
  private record Success(Admission admission, List<Change> changes, Workspace workspace) {}

  /** The indexes of the records that event ids let through, and of those that reuse an id. */
  private record Admission(List<Integer> admitted, List<Integer> conflicts) {}

  /** Takes the records of the messages that receipts did not cover. */
  Computation(
      Piece piece, Receipts receipts, BitSet fresh, Workspace.Shared shared, FailureCheck check) {
    this.piece = piece;
    this.receipts = receipts;
    this.records = piece.records().stream().filter(record -> fresh.get(record.message())).toList();
    this.shared = shared;
    this.check = check;
  }

  Result run() {
    for (int i = 0; i < records.size(); i++) {
      Throwable failure = records.get(i).failure();
      if (failure != null) {
        fail(i, failure);
      }
    }
    boolean oversized = false;
    while (true) {
      try {
        return result(new CulpritSearch<>(new Runs(), records.size()).run(), oversized);
      } catch (LimitExceeded e) {
        if (piece.messages().size() > 1) {
          throw Cut.into(2, piece);
        }
        failWholeMessage(requireNonNull(e.getMessage()));
        oversized = true;
      }
    }
  }

  /**
   * A message past a limit is one failure, however many records it has, so that it cannot hold its
   * source.
   */
  private void failWholeMessage(String cause) {
    List<Integer> admitted = admit(records.size(), Set.of()).admitted();
    fail(admitted.get(0), new IllegalArgumentException(cause));
    Throwable refusal = new Refusal(cause);
    admitted.subList(1, admitted.size()).forEach(i -> fail(i, refusal));
  }

  /** A dead letter uses up no event id, so this starts afresh for each run. */
  private Admission admit(int end, Set<Integer> leftOut) {
    Admission admission = new Admission(new ArrayList<>(end), new ArrayList<>());
    Map<Object, String> used = new HashMap<>();
    Set<InputRecord.Event> leftOutEvents = new HashSet<>();
    for (int i = 0; i < end; i++) {
      InputRecord.Event event = records.get(i).event();
      if (failed.containsKey(i)) {
        continue;
      }
      if (leftOut.contains(i)) {
        leftOutEvents.add(event);
        continue;
      }
      if (event == null) {
        admission.admitted().add(i);
        continue;
      }
      String digest = used.getOrDefault(event.id(), receipts.digestOf(event));
      Throwable failureOfCopy = failedEvents.get(event);
      if (digest == null && failureOfCopy != null) {
        fail(i, failureOfCopy);
      } else if (digest == null && !leftOutEvents.contains(event)) {
        used.put(event.id(), event.digest());
        admission.admitted().add(i);
      } else if (digest != null && !digest.equals(event.digest())) {
        admission.conflicts().add(i);
      }
    }
    return admission;
  }

  private void fail(int index, Throwable failure) {
    InputRecord.Event event = records.get(index).event();
    if (event != null) {
      failedEvents.put(event, failure);
    }
    if (failed.put(index, failure) == null && !(failure instanceof Refusal)) {
      check.require(++failures, records.size(), this::firstFailure);
    }
  }

  private String firstFailure() {
    return Faults.describe(
        failed.values().stream().filter(f -> !(f instanceof Refusal)).findFirst().orElseThrow());
  }

  private Result result(Success run, boolean oversized) {
    Throwable reused = new Refusal("Its event id has been used by a record with other content.");
    if (piece.stream().onConflict() == OnConflict.DEAD_LETTER) {
      run.admission().conflicts().forEach(i -> failed.put(i, reused));
    }
    List<Rejected> rejected = new ArrayList<>();
    int erased = 0;
    for (Map.Entry<Integer, Throwable> failure : failed.entrySet()) {
      InputRecord record = records.get(failure.getKey());
      receipts.keepOwn(record.message());
      if (isBeingErased(record)) {
        erased++;
      } else {
        rejected.add(new Rejected(record, Faults.describe(failure.getValue())));
      }
    }
    for (int i : run.admission().admitted()) {
      InputRecord.Event event = records.get(i).event();
      if (event != null) {
        receipts.use(event);
      }
    }
    int applied = run.admission().admitted().size() + erased;
    int duplicates = piece.records().size() - applied - rejected.size();
    Tally tally =
        new Tally(
            piece.messages().size(),
            records.size(),
            applied,
            duplicates,
            rejected.size(),
            failures);
    return new Result(
        run.changes(),
        run.workspace().attachments(),
        rejected,
        run.workspace().commitBefore(),
        tally,
        run.workspace().footprint(),
        oversized,
        run.workspace().aftermath());
  }

  /** [erased-stays-out] Such a record counts as one that was applied and then erased. */
  private boolean isBeingErased(InputRecord record) {
    Optional<String> subject = shared.lane().orders().erasing();
    return subject.isPresent()
        && piece.stream()
            .subjectsIn(record.data().array(), record.opened())
            .equals(List.of(subject));
  }

  /** Runs the topology for the search. */
  private final class Runs implements CulpritSearch.Runs<Success> {
    @Override
    public CulpritSearch.Trial<Success> run(
        int end, Set<Integer> leftOut, Optional<FailedKeys> examined) {
      Admission admission = admit(end, leftOut);
      List<InputRecord> admitted = admission.admitted().stream().map(records::get).toList();
      Workspace workspace = new Workspace(shared, piece, admitted);
      Run.Result result =
          admitted.isEmpty()
              ? Run.Result.CLEAN
              : Run.of(
                  shared.plan().graph(),
                  piece.stream().node(),
                  admitted.stream().map(InputRecord::data).toList(),
                  workspace,
                  examined,
                  tuple -> {});
      return new CulpritSearch.Trial<>(
          end,
          admission.admitted(),
          result,
          () -> new Success(admission, workspace.finish(), workspace));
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
