package dev.tine.internal.operate;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.commit.Change;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.history.ChunkId;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.layout.Doomed;
import dev.tine.internal.layout.Edits;
import dev.tine.internal.layout.StateLayout;
import dev.tine.internal.ledger.Amendment;
import dev.tine.internal.ledger.Generations;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.outbox.Chore;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.read.OutboxEntry;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Removes what is stored about a subject. While it runs, no txid stores anything new about the
 * subject, so one pass over each place is enough.
 */
record Erase(Desk desk, String subject) implements Procedure {
  private static final int PAGE_CELLS = 100;

  Erase {
    try {
      HistorySpec.requireSubject(subject);
    } catch (IllegalArgumentException e) {
      throw new TineException(Kind.BAD_REQUEST, Faults.describe(e), e);
    }
  }

  @Override
  public Operation.Kind kind() {
    return Operation.Kind.ERASE;
  }

  @Override
  public boolean isSame(Operation operation) {
    return operation.target().equals(subject);
  }

  @Override
  public Operation begin(Heads heads, Amendment amendment) {
    if (states().isEmpty() && !desk.plan().keepsHistory()) {
      throw new TineException(
          Kind.BAD_REQUEST,
          "This topology has no subjects. Declare keepHistory on a stream, or bySubject on a state.");
    }
    Generations generations = desk.ledger().generations(heads);
    states().forEach(state -> desk.ledger().requireOrdered(generations.live(state).name()));
    return Operation.begun(
        amendment.orders().version(),
        kind(),
        subject,
        desk.session().writer().build(),
        desk.session().now(),
        new Operation.Settings(false, false, heads.orders().finalBefore(), ""),
        Operation.Phase.ERASING);
  }

  @Override
  public Operation step(Heads heads, Operation operation, Amendment amendment) {
    List<Supplier<Operation>> parts = new ArrayList<>();
    parts.add(() -> new EraseLetters(desk, subject, operation).step(heads));
    Generations generations = desk.ledger().generations(heads);
    for (StateSpec<?, ?, ?> state : states()) {
      // The store of an outdated state was lost after the erase began, and the subject's keys with
      // it.
      parts.add(
          () ->
              generations.isOutdated(state)
                  ? operation.at(operation.place().after(null), 0, 0)
                  : keys(generations.live(state), operation));
    }
    ChunkId.partitions(desk.addresses(), subject)
        .forEach(partition -> parts.add(() -> bury(partition, cell -> true, operation)));
    for (int stripe = 0; stripe < OutboxEntry.STRIPES; stripe++) {
      String partition = desk.addresses().outbox(stripe);
      parts.add(() -> bury(partition, this::isOwnEntry, operation));
    }
    for (int lane = 0; lane < heads.count(); lane++) {
      int number = lane;
      parts.add(() -> chores(number, operation));
    }
    if (operation.place().part() < parts.size()) {
      return parts.get(operation.place().part()).get();
    }
    desk.session().deleteSpentIntents();
    amendment.set(heads.orders().raised());
    return operation.noting(remains(heads, operation)).in(Operation.Phase.DONE);
  }

  private List<StateSpec<?, ?, ?>> states() {
    return desk.plan().states().stream().filter(state -> state.rules().hasSubject()).toList();
  }

  private Operation keys(StateSpec<?, ?, ?> generation, Operation operation) {
    StateLayout layout = desk.layouts().of(generation);
    Doomed doomed = new Doomed(generation, subject);
    OrderedStore.Page page =
        layout.traces(desk.ledger().store(), doomed, Places.key(operation.place()));
    long erased =
        desk.commitAll(
            page.items().stream().map(Item::key).toList(),
            CellAddress::laneOf,
            (lane, keys) -> {
              Procedure.requireCurrent(lane, operation);
              Edits edits = new Edits(desk.layouts(), lane, desk.session().now(), before -> {});
              layout.erase(edits, Desk.load(lane, keys), doomed);
              return new Desk.Draft(edits.finish(), edits.attachments(), keys.size());
            });
    return operation.at(Places.after(operation.place(), page.next()), erased, 0);
  }

  private Operation bury(String partition, Predicate<Cell> own, Operation operation) {
    OrderedStore.Page page = page(partition, operation);
    List<ItemKey> keys =
        page.items().stream().filter(item -> own.test((Cell) item)).map(Item::key).toList();
    return operation.at(
        Places.after(operation.place(), page.next()),
        Places.bury(desk, operation, keys, CellAddress::laneOf),
        0);
  }

  private boolean isOwnEntry(Cell cell) {
    return Stream.of(cell.value(), cell.prev())
        .filter(Objects::nonNull)
        .map(value -> OutboxEntry.decode(cell.key(), value))
        .anyMatch(entry -> isOwn(entry.state(), entry.key()));
  }

  /** A chore that has not been done yet holds keys. */
  private Operation chores(int lane, Operation operation) {
    OrderedStore.Page page = page(desk.addresses().chores(lane), operation);
    desk.commitAll(
        page.items().stream()
            .filter(item -> withoutOwn((Cell) item).isPresent())
            .map(Item::key)
            .toList(),
        key -> lane,
        (view, keys) -> {
          Procedure.requireCurrent(view, operation);
          return Desk.Draft.of(
              Desk.load(view, keys).stream().flatMap(cell -> withoutOwn(cell).stream()).toList());
        });
    return operation.at(Places.after(operation.place(), page.next()), 0, 0);
  }

  private Optional<Change> withoutOwn(Cell cell) {
    Value value = cell.value();
    if (value == null || !(Chore.decode(cell.key(), value) instanceof Chore.Test test)) {
      return Optional.empty();
    }
    Chore.Test rest = test.without(key -> isOwn(test.state(), key));
    return rest.equals(test)
        ? Optional.empty()
        : Optional.of(Change.erasing(cell, rest.encode(), Item.NEVER));
  }

  private boolean isOwn(String state, String key) {
    return states().stream().anyMatch(one -> one.name().equals(state) && isOwn(one, key));
  }

  /** The outbox keeps keys of the shape that a state had before it was rebuilt with another. */
  private boolean isOwn(StateSpec<?, ?, ?> state, String key) {
    return state.keys().fits(key)
        ? state.rules().belongsTo(key, subject)
        : KeyText.split(key).contains(subject);
  }

  private OrderedStore.Page page(String partition, Operation operation) {
    return desk.ledger()
        .store()
        .query(
            Table.STATE,
            partition,
            Addresses.FIRST,
            Addresses.LAST,
            Places.key(operation.place()),
            PAGE_CELLS);
  }

  private List<String> remains(Heads heads, Operation operation) {
    List<String> notes = new ArrayList<>();
    List<String> others = new ArrayList<>(desk.ledger().generations(heads).undeclared());
    desk.plan().states().stream()
        .filter(state -> !state.rules().hasSubject())
        .forEach(state -> others.add(state.name()));
    if (!others.isEmpty()) {
      notes.add(
          "These states name no subject, and keep what the subject's records added until they are rebuilt: %s."
              .formatted(String.join(", ", others)));
    }
    if (operation.counts().changed() > 0) {
      notes.add(
          "Dead letters that stay because their subject cannot be told: %s."
              .formatted(operation.counts().changed()));
    }
    notes.add(
        "The keys of erased cells stay as tombstones, with no value, for a day and until the store deletes them.");
    notes.add(
        "Receipts keep the ids of events and requests, and a digest of each, until they expire.");
    notes.add(
        "Backups, logs, the sources and the outbox's queue keep their copies for as long as they are set to.");
    return notes;
  }
}
