package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.internal.catalog.Catalog;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.records.Applied;
import dev.tine.internal.records.Issued;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.state.StateSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What a {@link Meter} should hold, worked out in plain collections with none of the engine. The
 * catalog only says at which txid a close, a switch or an erase took effect.
 */
final class Accounts {
  static final int KEYS = Meter.SUBJECTS * Meter.DAYS;

  /** An applied record. */
  static final class Line {
    final Use use;
    int rate;
    boolean cancelled;

    Line(Use use, int rate) {
      this.use = use;
      this.rate = rate;
    }
  }

  final List<Line> lines = new ArrayList<>();
  final List<Use> deadLetters = new ArrayList<>();
  final List<Use> erased = new ArrayList<>();

  /** As of each txid, the total of each key and then the number of days that are final. */
  final List<long[]> byTxid = new ArrayList<>();

  /** As of each txid, the records of the history. */
  final List<List<Use>> usesByTxid = new ArrayList<>();

  /** For each subject, the txid at which its last erase began, or 0. */
  final long[] erasedAt = new long[Meter.SUBJECTS];

  /** By the txid of each erase, the totals after the segments that come before it in that txid. */
  final SortedMap<Long, long[]> beforeErase = new TreeMap<>();

  /** For each subject, whether a record of it has committed since that erase ended. */
  final boolean[] active = new boolean[Meter.SUBJECTS];

  /** For each key, whether it has had an alert, and has met the condition ever since. */
  final boolean[] alerted = new boolean[KEYS];

  private final Meter meter;
  private final StateSpec<?, ?, ?> state;
  private final List<Use> poison = new ArrayList<>();
  private final Set<String> writers = new HashSet<>();
  private final Set<String> replaced = new HashSet<>();
  private Catalog catalog = Catalog.EMPTY;
  private int firstOpen;

  Accounts(Meter meter, StateSpec<?, ?, ?> state, History history) {
    this.meter = meter;
    this.state = state;
    for (History.Commit commit : history.commits()) {
      if (commit.txid() > byTxid.size()) {
        note();
      }
      take(commit);
    }
    note();
  }

  long[] totals() {
    long[] totals = new long[KEYS];
    lines.stream()
        .filter(line -> !line.cancelled)
        .forEach(line -> totals[line.use.key()] += line.use.amount(line.rate));
    return totals;
  }

  int firstOpen() {
    return firstOpen;
  }

  private void note() {
    long[] view = Arrays.copyOf(totals(), KEYS + 1);
    view[KEYS] = meter.acceptsLate() ? 0 : firstOpen;
    byTxid.add(view);
    usesByTxid.add(lines.stream().map(line -> line.use).toList());
  }

  private void take(History.Commit commit) {
    String build = commit.sender().build();
    if (commit.sender().task().name().startsWith(Operator.REBUILD)) {
      // To rebuild is how an earlier build is put back on purpose.
      replaced.remove(build);
    }
    commit.messages().forEach(message -> enter(message, commit));
    for (Row row : commit.stored(Own.HISTORY)) {
      if (Applied.in(row).cancelled()) {
        cancel(Use.parse(Applied.in(row).data()));
      }
    }
    obey(commit);
    long[] totals = totals();
    for (int key = 0; key < KEYS; key++) {
      alerted[key] &= Meter.isOverQuota(totals[key]);
    }
    commit.stored(Own.ISSUED).stream()
        .filter(row -> Keys.text(row.key()).startsWith("quota#") && Issued.in(row).met())
        .forEach(
            row -> alert(Meter.placeOf(state, Issued.stateKey(row.key())), Issued.in(row), totals));
  }

  private void enter(Message message, History.Commit commit) {
    Use use = Use.parse(message.data());
    String build = commit.sender().build();
    if (replaced.contains(build)) {
      throw new Violation("A build that a rebuild has replaced has counted " + use);
    }
    writers.add(build);
    if (message.identity() instanceof Identity.OfDeadLetter) {
      poison.remove(use);
      deadLetters.remove(use);
    }
    if (commit.poison()) {
      poison.add(use);
    } else if (catalog.erasing().equals(Meter.subject(use.subject()))) {
      erased.add(use);
      return;
    }
    active[use.subject()] = true;
    if (commit.poison() || isFinal(use.day())) {
      deadLetters.add(use);
    } else {
      lines.add(new Line(use, meter.rateOf(build)));
    }
  }

  private void cancel(Use use) {
    for (Line line : lines) {
      if (line.use.equals(use) && !line.cancelled) {
        line.cancelled = true;
        if (isFinal(use.day()) && isComplete()) {
          throw new Violation("A cancel has changed a final total: " + use);
        }
      }
    }
  }

  private void obey(History.Commit commit) {
    Catalog next = commit.catalog();
    if (!catalog.states().isEmpty()
        && next.state(Meter.STATE).live().id() != catalog.state(Meter.STATE).live().id()) {
      rebuild(commit.sender().build(), commit.operation().orElseThrow().options().reopen());
    }
    if (catalog.erasing().isEmpty() && !next.erasing().isEmpty()) {
      beforeErase.put(commit.txid(), totals());
      erase(Meter.numberOf(next.erasing()), commit.txid());
    }
    firstOpen = Math.max(firstOpen, Meter.firstOpen(next.closedBefore()));
    catalog = next;
  }

  private void rebuild(String build, boolean reopen) {
    long[] old = totals();
    lines.forEach(line -> line.rate = meter.rateOf(build));
    long[] now = totals();
    for (int key = 0; key < KEYS; key++) {
      if (isFinal(key % Meter.DAYS) && now[key] != old[key] && !reopen && isComplete()) {
        throw new Violation(
            "A rebuild has changed a final total from %s to %s.".formatted(old[key], now[key]));
      }
    }
    replaced.addAll(writers);
    replaced.remove(build);
  }

  /** Nothing tells whom a message is about that must not be opened, so such a dead letter stays. */
  private void erase(int subject, long txid) {
    erasedAt[subject] = txid;
    active[subject] = false;
    Predicate<Use> goes = use -> use.subject() == subject && !poison.contains(use);
    lines.stream().map(line -> line.use).filter(goes).forEach(erased::add);
    deadLetters.stream().filter(goes).forEach(erased::add);
    lines.removeIf(line -> goes.test(line.use));
    deadLetters.removeIf(goes);
  }

  private void alert(int key, Issued issued, long[] totals) {
    requireEqual("The total in an alert", issued.totalJson(), Long.toString(totals[key]));
    if (alerted[key] || !Meter.isOverQuota(totals[key])) {
      throw new Violation("A key has an alert that it has not turned for: " + issued);
    }
    alerted[key] = true;
  }

  private boolean isFinal(int day) {
    return day < firstOpen && !meter.acceptsLate();
  }

  /** Nobody can read the totals of a state that is not. */
  private boolean isComplete() {
    return catalog.state(Meter.STATE).live().gap() == Generation.Gap.NONE;
  }
}
