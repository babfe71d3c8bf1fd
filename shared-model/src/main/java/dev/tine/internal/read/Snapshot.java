package dev.tine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.flow.States;
import dev.tine.internal.keys.Selection;
import dev.tine.internal.layout.CellKind;
import dev.tine.internal.layout.CommittedCells;
import dev.tine.internal.layout.HeldToSubject;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.layout.Listing;
import dev.tine.internal.layout.StateLayout;
import dev.tine.internal.ledger.Generations;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Placement;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One query's view of the states. It shows whole committed txids, among them all that committed
 * before the query began. It reads the heads and then the cells, and takes the previous value of a
 * cell whose txid is past its lane's head.
 */
public final class Snapshot {
  private static final int TRIES = 12;

  private final Ledger ledger;
  private final Layouts layouts;
  private final Heads earlier;
  private final BitSet quiet;
  private final Map<Integer, Map<CellAddress, Optional<Value>>> seen = new HashMap<>();
  private final BitSet overtaken = new BitSet();
  private final BitSet replaced = new BitSet();
  private Optional<String> subject = Optional.empty();
  private @Nullable Generations generations;
  private CellReader reader;
  private @Nullable Heads heads;

  /**
   * A view that will read the heads itself.
   *
   * @param earlier the heads as the query before this one saw them
   * @param quiet the lanes that have probably committed nothing since
   */
  Snapshot(Ledger ledger, Layouts layouts, Heads earlier, BitSet quiet) {
    this.ledger = ledger;
    this.layouts = layouts;
    this.earlier = earlier;
    this.quiet = quiet;
    this.reader = new CellReader(ledger.store());
  }

  /** A view as of heads that have been read already. */
  public static Snapshot asOf(Ledger ledger, Layouts layouts, Heads heads) {
    Snapshot snapshot = new Snapshot(ledger, layouts, heads, new BitSet());
    snapshot.heads = heads;
    return snapshot;
  }

  /**
   * Repeats a reading until it has seen whole txids only. A failure that torn values may have
   * caused is not passed on.
   */
  public <T> T consistently(Supplier<T> reading) {
    for (int tries = 0; tries < TRIES; tries++) {
      try {
        T result = reading.get();
        if (!catchUp()) {
          return result;
        }
      } catch (TineException | LimitExceeded e) {
        if (!catchUp()) {
          throw e;
        }
      }
    }
    throw new TineException(Kind.UNAVAILABLE, "Commits kept overtaking this query. Try again.");
  }

  Heads heads() {
    if (heads == null) {
      heads = ledger.read(earlier);
    }
    return heads;
  }

  /** The heads if they have been read, and otherwise those that this view started from. */
  Heads latest() {
    return heads == null ? earlier : heads;
  }

  /** Lets this view show only the keys of one subject. */
  void holdTo(Optional<String> only) {
    subject = only;
  }

  public Optional<Instant> finalBefore() {
    long millis = heads().orders().finalBefore();
    return millis == Orders.OPEN ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
  }

  /** The generation of a state that this view shows. */
  <K, A, R> StateSpec<K, A, R> live(StateSpec<K, A, R> state) {
    if (!ledger.plan().keepsHistory() && !state.placement().onlyIfNew()) {
      return state;
    }
    if (generations == null) {
      generations = ledger.generations(heads());
    }
    return generations.live(state);
  }

  /** Whether a state is spread as it is stored, whatever this deploy declares. */
  public boolean isSpread(StateSpec<?, ?, ?> state) {
    return live(state).placement() instanceof Placement.Spread;
  }

  /** Every read of a state goes through the layout that this returns. */
  StateLayout layout(StateSpec<?, ?, ?> state) {
    StateLayout layout = layouts.of(live(state));
    return subject.isEmpty() ? layout : new HeldToSubject(layout, state, subject.get());
  }

  /**
   * [check-generation-after-read] Whether a rebuild has put another generation in use since this
   * view began. What it has read may then have been cleared, or have been left out of txids.
   */
  boolean isOutlived() {
    if (generations == null) {
      return false;
    }
    Manifest now = ledger.manifest();
    return !generations.areLiveIn(now);
  }

  Listing listing(StateSpec<?, ?, ?> state, long now) {
    Heads read = heads();
    String name = live(state).name();
    ledger.requireOrdered(name);
    // Nothing was committed to a state that the manifest lacks. Another deploy may be about to
    // store it in another layout.
    return new Listing(
        read.manifest().states().containsKey(name) ? ledger.store() : new MemoryStore(), read, now);
  }

  /** For each key, its committed shares, for a step of a txid. Keys may show different txids. */
  public List<List<Value>> lookUp(StateSpec<?, ?, ?> state, List<String> keys, long now) {
    // While other lanes commit, a packed key could be in neither its bucket nor its own cell.
    return live(state).placement().buckets() > 0
        ? consistently(() -> shares(state, keys, 0, now))
        : shares(state, keys, 0, now);
  }

  /** For each key, the committed shares in the lanes from {@code firstLane} on. */
  public List<List<Value>> shares(
      StateSpec<?, ?, ?> state, List<String> keys, int firstLane, long now) {
    Map<String, List<Value>> shares = new HashMap<>();
    List<String> live = new ArrayList<>();
    for (String key : keys) {
      if (shares.putIfAbsent(key, new ArrayList<>(1)) == null && now < state.keys().expires(key)) {
        live.add(key);
      }
    }
    layout(state)
        .lookUp(
            new FromLane(firstLane),
            live,
            (key, share) -> requireNonNull(shares.get(key)).add(share));
    return keys.stream().map(key -> requireNonNull(shares.get(key))).toList();
  }

  /**
   * Shows the keys of a range, in order. Each has committed shares, but not all of the same txids.
   */
  public void range(
      StateSpec<?, ?, ?> state,
      States.Range range,
      long now,
      RangeBudget budget,
      BiPredicate<String, List<Value>> visitor) {
    visit(
        state,
        range.keys(),
        listing(state, now).expecting(range.expected()),
        (key, shares) -> {
          if (range.held()) {
            budget.count(shares);
          }
          return visitor.test(key, shares);
        });
  }

  /** Visits the selected keys, and returns whether it got to their end. */
  boolean visit(
      StateSpec<?, ?, ?> state, Selection keys, Listing listing, StateLayout.KeyVisitor visitor) {
    if (keys.span().first().isEmpty() && !isSpread(state)) {
      throw new IllegalArgumentException(
          ("A range of state '%s' needs a prefix: from 1 to %s of the key's parts, %s. To read all"
                  + " its keys, export it, or declare it with Storage.spread.")
              .formatted(state.name(), state.keys().partNames().size(), state.keys().partNames()));
    }
    return layout(state)
        .range(listing, keys.span(), (key, shares) -> !keys.has(key) || visitor.visit(key, shares));
  }

  private Map<CellAddress, Optional<Value>> seenIn(int lane) {
    return seen.computeIfAbsent(lane, l -> new HashMap<>());
  }

  /**
   * Saves a round trip by reading the cells of quiet lanes together with the heads. The earlier
   * query's heads were read before these cells, so they can judge them. And if a head that is read
   * now still has the same txid, the lane has committed nothing that the cells lack.
   */
  private void readHeadsWithQuietLanes(CellKind kind, IntFunction<Collection<CellAddress>> wanted) {
    List<ItemKey> guess = unseen(earlier, lane -> quiet.get(lane) ? wanted.apply(lane) : Set.of());
    if (guess.size() > kind.slice()) {
      return;
    }
    Ledger.Reading reading = ledger.read(earlier, guess);
    heads = reading.heads();
    for (ItemKey key : guess) {
      int lane = CellAddress.laneOf(key);
      if (reading.heads().committed(lane) == earlier.committed(lane)) {
        see(kind, (Cell) reading.items().getOrDefault(key, Cell.absent(key)));
      }
    }
  }

  /** A lane that has committed nothing cannot change an answer, and is not read. */
  private List<ItemKey> unseen(Heads known, IntFunction<Collection<CellAddress>> wanted) {
    List<ItemKey> keys = new ArrayList<>();
    for (int lane = 0; lane < known.count(); lane++) {
      if (known.committed(lane) > 0) {
        for (CellAddress address : wanted.apply(lane)) {
          if (!seenIn(lane).containsKey(address)) {
            keys.add(address.in(lane));
          }
        }
      }
    }
    return keys;
  }

  private void see(CellKind kind, Cell cell) {
    int lane = CellAddress.laneOf(cell.key());
    long committed = heads().committed(lane);
    seenIn(lane)
        .put(CellAddress.of(cell.key()), Optional.ofNullable(kind.committedValue(cell, committed)));
    if (cell.prevTxid() > committed) {
      overtaken.set(lane);
    }
  }

  /**
   * [retry-overtaken-read] If even a cell's previous value is newer than the head that was read,
   * the lane's cells may show different txids. This reads the heads of those lanes again, and
   * forgets their cells. The other lanes stay, since starting all of them again would never end
   * under load. A lane of which only one cell was read stays too, because one cell always shows a
   * whole txid.
   */
  private boolean catchUp() {
    boolean moved = false;
    for (int lane : overtaken.stream().toArray()) {
      if (seenIn(lane).size() > 1 || replaced.get(lane)) {
        heads = heads().with(lane, ledger.head(lane));
        seenIn(lane).clear();
        reader = new CellReader(ledger.store());
        moved = true;
      }
    }
    overtaken.clear();
    replaced.clear();
    return moved;
  }

  /** This view, without the lanes before a given one. */
  private final class FromLane implements CommittedCells {
    private final int first;

    FromLane(int first) {
      this.first = first;
    }

    @Override
    public void load(CellKind kind, IntFunction<Collection<CellAddress>> wanted) {
      IntFunction<Collection<CellAddress>> fromFirst =
          lane -> lane < first ? Set.of() : wanted.apply(lane);
      if (heads == null) {
        readHeadsWithQuietLanes(kind, fromFirst);
      }
      reader.read(unseen(heads(), fromFirst), kind.slice(), cell -> see(kind, cell));
    }

    @Override
    public Store store() {
      return ledger.store();
    }

    @Override
    public RuntimeException overtaken(int lane) {
      replaced.set(lane);
      overtaken.or(replaced);
      return new TineException(Kind.UNAVAILABLE, "Commits have overtaken this query. Try again.");
    }

    @Override
    public int lanes() {
      return heads().count();
    }

    @Override
    public @Nullable Value value(int lane, CellAddress address) {
      return lane < first
          ? null
          : seenIn(lane).getOrDefault(address, Optional.empty()).orElse(null);
    }
  }
}
