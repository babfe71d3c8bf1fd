package dev.tine.internal.operate;

import dev.tine.RetryableException;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.desk.Paused;
import dev.tine.internal.json.Json;
import dev.tine.internal.ledger.Amendment;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.Operation.Phase;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Takes an operation as far as one invocation can. Each turn reads the manifest, brings every lane
 * to its orders, does one step, and stores the progress on condition that the manifest is
 * unchanged. So any number of invocations may work on one operation, and any of them may die at any
 * point.
 */
final class Runner {
  /** A reply lists about so many characters of differences at most. */
  private static final int DIFFERENCE_CHARS = 128 << 10;

  private final Desk desk;
  private final Procedure procedure;
  private final String build;
  private final List<Progress.Difference> differences = new ArrayList<>();
  private Optional<Operation> mine = Optional.empty();
  private long differenceChars;

  Runner(Desk desk, Procedure procedure) {
    this.desk = desk;
    this.procedure = procedure;
    this.build = desk.session().writer().build();
  }

  Progress run(OptionalLong id) {
    Progress progress = turns(id, false);
    String failure = progress.operation().map(Operation::failure).orElse("");
    if (progress.isDone() && !failure.isEmpty()) {
      Heads heads = desk.session().heads();
      String live = heads.orders().liveName(progress.operation().orElseThrow().target());
      throw new TineException(
          Kind.CONFLICT,
          failure
              + (desk.ledger().generations(heads).isOutdated(live)
                  ? " The state has no values that are up to date, so its streams and queries stop until a rebuild has ended."
                  : " The state is as it was."));
    }
    return progress;
  }

  Progress abandon(OptionalLong id) {
    return turns(id, true);
  }

  private Progress turns(OptionalLong named, boolean abandon) {
    // A step that began with less time than this would seldom end, and its work would be lost.
    long reserve = desk.session().millisLeft() / 3;
    Optional<String> stopped = Optional.empty();
    try {
      do {
        turn(mine.stream().mapToLong(Operation::id).findAny(), named, abandon);
      } while (mine.map(Operation::phase).orElse(Phase.CLOSING) != Phase.DONE
          && desk.session().millisLeft() > reserve
          && differenceChars < DIFFERENCE_CHARS);
    } catch (Paused | StoreException | RetryableException e) {
      stopped = Optional.of(String.valueOf(e.getMessage()));
    } catch (TineException e) {
      if (e.kind() != Kind.UNAVAILABLE) {
        throw e;
      }
      stopped = Optional.of(String.valueOf(e.getMessage()));
    }
    if (mine.isEmpty() && named.isPresent()) {
      throw new TineException(Kind.UNAVAILABLE, stopped.orElse("") + " Try again.");
    }
    return new Progress(mine, differences, stopped);
  }

  private void turn(OptionalLong joined, OptionalLong named, boolean abandon) {
    Heads heads = desk.session().register();
    OptionalLong id = joined.isPresent() ? joined : named;
    Optional<Operation> running = heads.orders().running();
    if (id.isPresent()) {
      mine = Optional.of(find(heads.orders(), id.getAsLong(), abandon));
      running.ifPresent(operation -> goOn(heads, operation, abandon, false));
    } else if (running.isEmpty()) {
      begin(heads, abandon);
    } else if (running.get().kind() != procedure.kind()
        || !(procedure.isSame(running.get()) || (abandon && isSameState(running.get())))) {
      procedure.clearTheWay();
      throw busy(running.get());
    } else if (!abandon
        && (isForeignRebuild(running.get()) || !running.get().failure().isEmpty())) {
      // What is left of it must be cleared before this deploy's own rebuild can begin.
      goOn(heads, running.get(), true, true);
    } else {
      mine = running;
      goOn(heads, running.get(), abandon, true);
    }
  }

  private void begin(Heads heads, boolean abandon) {
    if (abandon) {
      throw new TineException(Kind.CONFLICT, "No rebuild is running.");
    }
    Amendment amendment = new Amendment(desk.ledger(), heads.manifest());
    amendment.set(heads.orders().raised());
    Operation operation = procedure.begin(heads, amendment);
    amendment.set(amendment.orders().with(operation));
    if (amendment.store()) {
      mine = Optional.of(operation);
    }
  }

  private void goOn(Heads heads, Operation operation, boolean abandon, boolean askedAnew) {
    Amendment amendment = new Amendment(desk.ledger(), heads.manifest());
    Operation next;
    List<Progress.Difference> found = List.of();
    try {
      if (abandon && heads.orders().filling().isPresent()) {
        next = Rebuild.giveUp(operation, amendment, "The rebuild was given up.");
      } else if (abandon
          && operation.failure().isEmpty()
          && !operation.settings().dryRun()
          && askedAnew) {
        throw new TineException(
            Kind.CONFLICT, "The rebuild's values are in use already. Run it again to finish it.");
      } else if (isForeignRebuild(operation)) {
        throw new TineException(
            Kind.CONFLICT, "Another deploy began this rebuild. Run it again to begin it anew.");
      } else if (!operation.build().equals(build) && operation.kind() != Operation.Kind.REBUILD) {
        // This deploy may have other states, so the places that the other has reached mean nothing.
        next = operation.takenOverBy(build);
      } else if (!haveAllLanesReached(heads)) {
        return;
      } else {
        next = procedure.step(heads, operation, amendment);
        found = procedure.differences();
      }
    } catch (Procedure.Overtaken e) {
      return;
    } catch (TineException e) {
      // A step that others have got past may find that what it was working on is gone.
      if (e.kind() == Kind.CONFLICT
          && (!desk.ledger().manifest().orders().operation().equals(Optional.of(operation))
              || procedure.clearTheWay())) {
        return;
      }
      throw e;
    }
    amendment.set(amendment.orders().with(next));
    if (amendment.store() && mine.isPresent()) {
      mine = Optional.of(next);
      take(found);
    }
  }

  /**
   * [barrier] Commits an empty txid in each lane that has not reached the orders. That ends any
   * txid which was computed without them. It returns whether there was no such lane.
   */
  private boolean haveAllLanesReached(Heads heads) {
    List<Integer> behind =
        IntStream.range(0, heads.count())
            .filter(lane -> heads.get(lane).orders() < heads.orders().version())
            .boxed()
            .toList();
    desk.commitAll(behind, lane -> lane, (view, same) -> Desk.Draft.of(List.of()));
    return behind.isEmpty();
  }

  private Operation find(Orders orders, long id, boolean abandon) {
    return orders
        .operation()
        .filter(one -> one.id() == id && one.kind() == procedure.kind())
        .filter(
            one ->
                one.phase() == Phase.DONE || procedure.isSame(one) || (abandon && isSameState(one)))
        .orElseThrow(
            () ->
                new TineException(
                    Kind.CONFLICT,
                    "Operation %s is not this one, or has ended before a later one began. Run the command again."
                        .formatted(id)));
  }

  private boolean isSameState(Operation operation) {
    return procedure instanceof Rebuild rebuild && rebuild.state().equals(operation.target());
  }

  /** Only the build that began a rebuild may fill its generation. */
  private boolean isForeignRebuild(Operation operation) {
    return operation.isFilling() && !operation.build().equals(build);
  }

  private void take(List<Progress.Difference> found) {
    for (Progress.Difference difference : found) {
      long chars =
          Json.write(Arrays.asList(difference.key(), difference.before(), difference.after()))
              .length();
      if (differenceChars + chars < 4L * DIFFERENCE_CHARS) {
        differences.add(difference);
        differenceChars += chars;
      }
    }
  }

  /** An erase's subject is told only to those who may erase. */
  private TineException busy(Operation running) {
    String command =
        switch (running.kind()) {
          case CLOSE -> "`tine close --before " + running.target() + "`";
          case REBUILD ->
              "`tine rebuild %s%s%s`"
                  .formatted(
                      running.target(),
                      running.settings().dryRun() ? " --dry-run" : "",
                      running.settings().reopen() ? " --reopen" : "");
          case ERASE ->
              procedure.kind() == Operation.Kind.ERASE
                  ? "`tine erase` of '" + running.target() + "'"
                  : "`tine erase`";
        };
    return new TineException(
        Kind.CONFLICT,
        "One operation runs at a time, and %s has not ended. Run it again to finish it."
            .formatted(command));
  }
}
