package dev.tine.internal.sim;

import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Orders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * What a {@link Meter} should hold after some of its commits, worked out in plain collections with
 * none of the engine. A txid says which orders it obeyed, but it is held to every order that had
 * been carried out when it landed.
 */
final class Accounts {
  /** An applied record. */
  static final class Line {
    final Use use;
    final int day;
    int rate;

    /** The day that its cancel is booked on, or -1. */
    int cancelledOn = -1;

    boolean corrected;

    Line(Use use, int day, int rate) {
      this.use = use;
      this.day = day;
      this.rate = rate;
    }
  }

  final List<Line> lines = new ArrayList<>();
  final List<Use> deadLetters = new ArrayList<>();
  final List<Use> erased = new ArrayList<>();

  /** By key, its total when its day became final. */
  final Map<Integer, Long> invoices = new TreeMap<>();

  /** The changes to closed days that should have been refused. */
  final List<String> faults = new ArrayList<>();

  private final Meter meter;
  private final Map<Long, Orders> ordersByVersion = new HashMap<>();
  private final long[] erasedUntil = new long[Meter.SUBJECTS];
  private final Set<String> cancels = new HashSet<>();
  private final Set<String> builds = new HashSet<>();
  private Set<String> buildsBeforeRebuild = Set.of();
  private Set<String> replaced = Set.of();
  private Orders orders = Orders.NONE;
  private long rebuiltAt = -1;
  private int rebuiltRate;
  private int firstOpen;

  /** After everything that has happened. */
  Accounts(Meter meter, History history) {
    this(meter, history, commit -> true, history.decrees().size());
  }

  /**
   * After the commits that pass a test, with the generation that was in use after so many decrees.
   */
  Accounts(Meter meter, History history, IntPredicate shown, int decreesShown) {
    this.meter = meter;
    List<History.Decree> decrees = history.decrees();
    int next = 0;
    for (int i = 0; i <= history.commits().size(); i++) {
      for (; next < decrees.size() && decrees.get(next).commitsBefore() == i; next++) {
        take(decrees.get(next), next < decreesShown);
      }
      if (i < history.commits().size()) {
        take(history.commits().get(i), shown.test(i));
      }
    }
  }

  long[] totals() {
    long[] totals = new long[Meter.SUBJECTS * Meter.DAYS];
    for (Line line : lines) {
      totals[line.use.key(line.day)] += line.use.amount(line.rate);
      if (line.corrected) {
        totals[line.use.key(line.cancelledOn)] -= line.use.amount(line.rate);
      }
    }
    return totals;
  }

  int firstOpen() {
    return firstOpen;
  }

  private void take(History.Decree decree, boolean shown) {
    Orders before = orders;
    orders = decree.orders();
    ordersByVersion.putIfAbsent(orders.version(), orders);
    if (orders.filling().isPresent() && before.filling().isEmpty()) {
      buildsBeforeRebuild = Set.copyOf(builds);
    }
    if (shown && !orders.live().equals(before.live())) {
      rebuild(decree.build());
    }
    if (before.erasing().isPresent() && orders.erasing().isEmpty()) {
      erase(before.erasing().get());
    }
    for (; firstOpen < Meter.firstOpen(orders.finalBefore()); firstOpen++) {
      long[] totals = totals();
      lines.stream()
          .filter(line -> line.day == firstOpen)
          .map(line -> line.use.key(line.day))
          .forEach(key -> invoices.put(key, totals[key]));
    }
  }

  private void rebuild(String build) {
    long[] old = totals();
    rebuiltAt = orders.version();
    rebuiltRate = meter.rateOf(build);
    replaced = new HashSet<>(buildsBeforeRebuild);
    replaced.remove(build);
    for (Line line : lines) {
      line.rate = rebuiltRate;
      line.corrected = line.cancelledOn >= 0;
    }
    long[] now = totals();
    for (int key = 0; key < now.length; key++) {
      if (key % Meter.DAYS < firstOpen
          && now[key] != old[key]
          && !orders.operation().orElseThrow().settings().reopen()) {
        faults.add("A rebuild changed a closed total from %s to %s.".formatted(old[key], now[key]));
      }
    }
  }

  private void erase(String name) {
    int subject = name.equals(Meter.subject(0)) ? 0 : 1;
    erasedUntil[subject] = orders.version();
    Stream.concat(lines.stream().map(line -> line.use), deadLetters.stream())
        .filter(use -> use.subject() == subject)
        .forEach(erased::add);
    lines.removeIf(line -> line.use.subject() == subject);
    deadLetters.removeIf(use -> use.subject() == subject);
    invoices.keySet().removeIf(key -> key / Meter.DAYS == subject);
  }

  private void take(History.Commit commit, boolean shown) {
    Orders obeyed = ordersByVersion.getOrDefault(commit.orders(), Orders.NONE);
    int open = Math.max(firstOpen, Meter.firstOpen(obeyed.closedBefore()));
    boolean outOfDate =
        commit.orders() < rebuiltAt
            || (replaced.contains(commit.build()) && obeyed.filling().isEmpty());
    int rate = outOfDate ? rebuiltRate : meter.rateOf(commit.build());
    // Any later txid of a cancel is a repeat, or is for the outbox.
    if (commit.task().startsWith(Operator.CANCEL) && cancels.add(commit.task()) && shown) {
      cancel(Integer.parseInt(commit.task().substring(Operator.CANCEL.length())), open, rate);
    }
    for (Message message : shown ? commit.messages() : List.<Message>of()) {
      Use use = Use.parse(message.data());
      builds.add(commit.build());
      if (commit.orders() < erasedUntil[use.subject()]) {
        erased.add(use);
      } else if (use.day() < open && !meter.carries()) {
        deadLetters.add(use);
      } else {
        lines.add(new Line(use, Math.max(use.day(), open), rate));
      }
    }
  }

  /**
   * Code with another rate cannot tell what the record has added, so a rebuild must take it out.
   */
  private void cancel(int number, int open, int rate) {
    for (Line line : lines) {
      if (line.use.number() == number) {
        line.cancelledOn = meter.carries() ? Math.max(line.use.day(), open) : line.day;
        line.corrected = rate == line.rate;
        if (line.corrected && line.cancelledOn < open) {
          faults.add("A cancel changed a closed total: " + line.use);
        }
      }
    }
  }
}
