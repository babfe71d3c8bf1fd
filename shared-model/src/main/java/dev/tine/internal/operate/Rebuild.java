package dev.tine.internal.operate;

import dev.tine.internal.Signal;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.ledger.Amendment;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Histories;
import dev.tine.internal.ledger.Writer;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.Operation.Phase;
import dev.tine.internal.store.Orders;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Computes a state anew from the history. It adds an empty generation, which every txid must write
 * from then on; replays the chunks that this generation lacks; compares it with the live one; puts
 * it in use with one write to the manifest; and clears the generation that is left over.
 */
final class Rebuild implements Procedure {

  private final Desk desk;
  private final Outbox outbox;
  private final String state;
  private final Operations.Options options;
  private List<Progress.Difference> differences = List.of();

  Rebuild(Desk desk, Outbox outbox, String state, Operations.Options options) {
    this.desk = desk;
    this.outbox = outbox;
    this.state = state;
    this.options = options;
  }

  /** Ends the filling without putting the new generation in use. */
  static Operation giveUp(Operation operation, Amendment amendment, String cause) {
    amendment.set(amendment.orders().raised());
    return operation.failing(cause).in(Phase.CLEARING);
  }

  String state() {
    return state;
  }

  @Override
  public Operation.Kind kind() {
    return Operation.Kind.REBUILD;
  }

  @Override
  public boolean isSame(Operation operation) {
    return operation.target().equals(state)
        && options.equals(
            new Operations.Options(operation.settings().dryRun(), operation.settings().reopen()));
  }

  @Override
  public boolean clearTheWay() {
    return !options.dryRun() && new LostStores(desk).outdate();
  }

  @Override
  public List<Progress.Difference> differences() {
    return differences;
  }

  @Override
  public Operation begin(Heads heads, Amendment amendment) {
    StateSpec<?, ?, ?> spec = desk.plan().state(state);
    Writer writer = desk.session().writer();
    Optional<String> refusal =
        desk.plan()
            .whyNotRebuilt(spec)
            .or(() -> Histories.gap(heads.manifest(), desk.plan(), spec, writer.now()));
    if (refusal.isPresent()) {
      throw new TineException(
          Kind.CONFLICT, "State '%s' cannot be rebuilt. %s".formatted(state, refusal.get()));
    }
    Orders orders = amendment.orders();
    Operation operation =
        Operation.begun(
            orders.version(),
            kind(),
            state,
            writer.build(),
            writer.now(),
            new Operation.Settings(
                options.dryRun(), options.reopen(), orders.finalBefore(), orders.liveName(state)),
            Phase.REPLAYING);
    Optional<String> obstacle = obstacle(heads, spec);
    if (obstacle.isPresent() && Comparison.isNeeded(spec, operation)) {
      throw new TineException(Kind.CONFLICT, Comparison.impossible(operation, obstacle.get()));
    }
    if (obstacle.isPresent()) {
      amendment.outdate(orders.liveName(state));
    }
    // This build becomes the latest, also if it is an earlier one that has been deployed again.
    List<String> builds = new ArrayList<>(orders.builds());
    builds.remove(writer.build());
    builds.add(writer.build());
    amendment.set(orders.withDeploys(orders.histories(), builds));
    amendment.addGeneration(spec, operation.generation(), writer);
    return Histories.areWhole(orders, desk.plan(), spec, writer.now())
        ? operation
        : operation.noting(
            List.of(
                "The history begins at %s, so the state lacks any record that was applied before then."
                    .formatted(
                        Instant.ofEpochMilli(
                            Histories.start(orders, desk.plan(), spec, writer.now())))));
  }

  @Override
  public Operation step(Heads heads, Operation operation, Amendment amendment) {
    differences = List.of();
    if (operation.isFilling()
        && desk.ledger().generations(heads).isOutdated(operation.generation())) {
      return giveUp(
          operation, amendment, "The store has lost the new values. Run the rebuild again.");
    }
    try {
      return switch (operation.phase()) {
        case REPLAYING ->
            operation.place().part() > 0
                ? operation.in(Phase.COMPARING)
                : new Replay(desk, desk.plan().state(state), operation).step(heads);
        case COMPARING -> compare(heads, operation, amendment);
        case EMITTING -> emit(heads, operation);
        default -> new Clearing(desk, operation).step(heads, amendment);
      };
    } catch (Failure e) {
      return giveUp(operation, amendment, String.valueOf(e.getMessage()));
    }
  }

  private Operation compare(Heads heads, Operation operation, Amendment amendment) {
    StateSpec<?, ?, ?> spec = desk.plan().state(state);
    if (Comparison.isNeeded(spec, operation) && operation.place().part() < Comparison.PARTS) {
      Comparison.Page page = new Comparison<>(desk, spec, operation).step(heads);
      differences = page.differences();
      return operation.at(page.next(), 0, differences.size());
    }
    Optional<String> gap = Histories.gap(heads.manifest(), desk.plan(), spec, desk.session().now());
    if (gap.isPresent()) {
      throw new Failure(gap.get());
    }
    Orders orders = heads.orders().raised();
    if (operation.settings().dryRun()) {
      amendment.set(orders);
      return operation.in(Phase.CLEARING);
    }
    // [old-code-stays-out]
    List<String> builds = orders.builds();
    List<String> barred = builds.subList(0, Math.max(0, builds.indexOf(operation.build())));
    amendment.set(orders.withLive(state, operation.generation(), barred));
    return operation.in(Phase.EMITTING);
  }

  /** The new totals may meet conditions that the old ones did not. */
  private Operation emit(Heads heads, Operation operation) {
    List<Trigger<?, ?>> triggers = desk.plan().conditionsOn(state);
    if (!triggers.isEmpty() && !desk.ledger().canList(heads.orders().liveName(state))) {
      return operation
          .noting(
              List.of(
                  "The state's store cannot list keys, so each is tested for the outbox at its next record."))
          .in(Phase.CLEARING);
    }
    return new Emission(desk, outbox, triggers)
        .step(operation, (rules, key) -> true)
        .map(page -> operation.at(page.next(), 0, 0))
        .orElseGet(() -> operation.in(Phase.CLEARING));
  }

  /**
   * Why the live generation cannot be kept up meanwhile: it is declared otherwise, or it is lost.
   */
  private Optional<String> obstacle(Heads heads, StateSpec<?, ?, ?> spec) {
    return desk.ledger()
        .generations(heads)
        .obstacle(spec)
        .or(() -> new LostStores(desk).lossOf(heads.orders().liveName(state)));
  }

  /** The rebuild must be given up. The message says why, in whole sentences. */
  static final class Failure extends Signal {
    private static final long serialVersionUID = 1L;

    Failure(String message) {
      super(message, null);
    }
  }
}
