package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.internal.TineException;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.OutboxEntry;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Uses for a {@link Meter} and its {@link Operator}, with the end result checked against the
 * accounts.
 */
final class MeterJob implements Job {
  private final Meter meter;
  private final Plan first;
  private final Plan second;
  private final List<Use> uses = new ArrayList<>();
  private final Operator operator;
  private final Trace trace;

  /** The chance in a hundred that a new process has the second build. */
  private final int rolledOut;

  MeterJob(Dice dice, Trace trace) {
    this.meter = Meter.any(dice);
    this.first = meter.plan(meter.first());
    this.second = meter.plan(meter.second());
    this.operator = new Operator(meter, dice, trace);
    this.trace = trace;
    this.rolledOut = dice.oneOf(50, 50, 80, 100);
    for (int number = dice.between(4, 8); number >= 0; number--) {
      uses.add(new Use(number, dice.oneOf(0, 0, 1), dice.oneOf(0, 0, 0, 1, 2)));
    }
  }

  @Override
  public Plan plan() {
    return first;
  }

  @Override
  public Supplier<Plan> anyDeploy(Dice dice) {
    Plan deployed = dice.percent(rolledOut) ? second : first;
    return () -> deployed;
  }

  @Override
  public String buildOf(Plan plan) {
    return (plan.equals(first) ? meter.first() : meter.second()).name();
  }

  @Override
  public Plan lastDeploy() {
    return second;
  }

  @Override
  public boolean excuses(TineException refusal) {
    return refusal.getMessage().contains("Another deploy is rebuilding")
        || refusal.getMessage().contains("by a later deploy");
  }

  @Override
  public Set<String> apart() {
    return meter.place() == Shop.Place.APART ? Set.of(Meter.STATE) : Set.of();
  }

  @Override
  public List<Supply> supplies() {
    return List.of(
        new Supply(first.streamNames(), uses.stream().map(Use::encode).toList(), Set.of()));
  }

  @Override
  public Task query(Dice dice, History history) {
    return new MeterReads(meter, history, trace).any(dice);
  }

  @Override
  public boolean hasOperator() {
    return true;
  }

  @Override
  public Task operation(Dice dice, History history, Queries queries) {
    return operator.any(dice, history, queries);
  }

  @Override
  public Task unfinished(History history) {
    return operator.unfinished(history);
  }

  @Override
  public void verify(Queries queries, History history, long now) {
    Accounts accounts = new Accounts(meter, history);
    Contents contents = new Contents(queries);
    requireEqual("Changes to closed days", accounts.faults, List.of());
    requireEqual(
        "Totals", Arrays.toString(MeterReads.export(queries)), Arrays.toString(accounts.totals()));
    requireEqual(
        "Events",
        IntStream.range(0, Meter.SUBJECTS)
            .boxed()
            .flatMap(subject -> contents.events(MeterReads.allOf(subject)).stream())
            .map(event -> event.data() + " " + event.cancelled())
            .sorted()
            .toList(),
        accounts.lines.stream()
            .map(line -> line.use.encode() + " " + (line.cancelledOn >= 0))
            .sorted()
            .toList());
    requireEqual(
        "Dead letters",
        contents.deadLetters().stream().map(letter -> letter.data().toString()).sorted().toList(),
        accounts.deadLetters.stream().map(use -> use.encode().toString()).sorted().toList());
    if (!accounts.deadLetters.isEmpty()
        || accounts.lines.stream().anyMatch(line -> line.day != line.use.day())) {
      trace.note(Event.LATE_RECORD);
    }
    requireNoTrace(accounts.erased, history);
    List<OutboxEntry> entries = contents.outbox();
    entries.forEach(entry -> trace.note(Event.OUTBOX_ENTRY));
    new OutboxAudit(meter, first.state(Meter.STATE), history, accounts).check(entries);
  }

  @Override
  public String toString() {
    return meter + " with " + uses;
  }

  private static void requireNoTrace(List<Use> erased, History history) {
    if (erased.isEmpty()) {
      return;
    }
    for (Item item : history.store().scan(Table.STATE, "meter#", null, Integer.MAX_VALUE).items()) {
      for (Use use : erased) {
        if (item instanceof Cell cell && (holds(cell.value(), use) || holds(cell.prev(), use))) {
          throw new Violation("An erased record is still stored: " + use + " in " + cell.key());
        }
      }
    }
  }

  private static boolean holds(Value value, Use use) {
    return value != null && value.bytes().toString().contains(use.encode().toString());
  }
}
