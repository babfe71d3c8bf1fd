package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Uses for a {@link Meter} and its {@link Operator}, with the result checked against the accounts.
 */
final class MeterJob implements Job {
  private final Meter meter;
  private final Build first;
  private final Build second;
  private final StateSpec<?, ?, ?> state;
  private final List<Use> uses = new ArrayList<>();
  private final Operator operator;
  private final Trace trace;
  private final int size;

  /** The txid from which the second build is rolled out. */
  private final int rollOut;

  /** The chance in a hundred that it takes an invocation from then on. */
  private final int rolledOut;

  MeterJob(Dice dice, Trace trace, int size) {
    this.size = size;
    this.meter = Meter.any(dice);
    this.first = build(meter.first());
    this.second = build(meter.second());
    this.state = first.plan().get().state(Meter.STATE);
    this.operator = new Operator(dice, trace);
    this.trace = trace;
    this.rollOut = dice.oneOf(0, 3, 6) * size / 100;
    this.rolledOut = dice.oneOf(50, 80, 100);
    for (int number = dice.between(5, 11) * size / 100; number >= 0; number--) {
      uses.add(new Use(number, dice.oneOf(0, 0, 1), dice.oneOf(0, 0, 0, 1, 2)));
    }
  }

  /** The build that has registered last is the one that may always write. */
  @Override
  public Build lastBuild(History history) {
    List<String> builds = history.catalog().builds();
    return !builds.isEmpty()
            && Bytes.of(first.name()).digest().startsWith(builds.get(builds.size() - 1))
        ? first
        : second;
  }

  @Override
  public Build anyBuild(Dice dice, History history) {
    return history.txid() >= rollOut && dice.percent(rolledOut) ? second : first;
  }

  @Override
  public boolean excuses(TineException refusal) {
    return refusal.getMessage().startsWith("A later build");
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Set<String> apart() {
    return meter.place() == Place.APART ? Set.of(Meter.STATE) : Set.of();
  }

  @Override
  public List<Supply> supplies() {
    return List.of(new Supply(List.of("uses"), uses.stream().map(Use::encode).toList(), Set.of()));
  }

  @Override
  public Task query(Dice dice, History history) {
    return new MeterReads(
            () -> new Accounts(meter, state, history), Reading.fromNow(history, trace))
        .any(dice);
  }

  @Override
  public boolean hasOperator() {
    return true;
  }

  @Override
  public Task operation(Dice dice, History history) {
    return operator.any(dice, history);
  }

  @Override
  public Task unfinished(History history) {
    return operator.unfinished(history);
  }

  @Override
  public List<Task> lastOperations(History history) {
    return operator.last(history, size >= 50);
  }

  @Override
  public void committed(Network network) {
    History.Commit last = network.history.commits().get(network.history.commits().size() - 1);
    last.operation()
        .filter(
            one ->
                one.kind() == Operation.Kind.ERASE
                    && one.isDone()
                    && last.rows().containsKey(Own.OPERATION_KEY))
        .ifPresent(
            erase ->
                new Traces(network, new Accounts(meter, state, network.history))
                    .requireNoCopies(erase.id()));
  }

  @Override
  public void verify(Queries queries, Network network, long now) {
    Accounts accounts = new Accounts(meter, state, network.history);
    Contents contents = new Contents(queries);
    requireEqual("The running operation", network.history.running(), Optional.empty());
    requireEqual(
        "Totals",
        Arrays.toString(MeterReads.totalsIn(Export.of(queries, Meter.STATE), queries)),
        Arrays.toString(accounts.totals()));
    requireEqual(
        "Events",
        IntStream.range(0, Meter.SUBJECTS)
            .boxed()
            .flatMap(subject -> contents.events(MeterReads.allOf(subject)).stream())
            .map(event -> event.data() + " " + event.cancelled())
            .sorted()
            .toList(),
        accounts.lines.stream()
            .map(line -> line.use.encode() + " " + line.cancelled)
            .sorted()
            .toList());
    requireEqual(
        "Dead letters",
        contents.deadLetters().stream().map(letter -> letter.data().toString()).sorted().toList(),
        accounts.deadLetters.stream().map(use -> use.encode().toString()).sorted().toList());
    accounts.deadLetters.forEach(late -> trace.note(Event.LATE_RECORD));
    new Traces(network, accounts).requireNone();
    List<OutboxEntry> entries = contents.outbox();
    entries.forEach(
        entry -> trace.note(entry.adjustment() ? Event.ADJUSTMENT : Event.OUTBOX_ENTRY));
    new OutboxAudit(state, network.history, accounts).check(entries);
  }

  @Override
  public String toString() {
    return meter + " with " + uses;
  }

  private Build build(Meter.Code code) {
    Plan plan = meter.plan(code);
    return new Build(code.name(), () -> plan);
  }
}
