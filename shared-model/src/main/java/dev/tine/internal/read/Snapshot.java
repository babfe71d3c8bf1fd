package dev.tine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.state.Bucket;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.Layout;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One query's view: cells as of whole committed txids, all those committed before it began among
 * them. It reads heads, then cells, and takes a cell's prev where its txid is past the lane's head.
 */
public final class Snapshot {
  private static final int TRIES = 12;

  private final Ledger ledger;
  private final Lanes earlier;
  private final BitSet quiet;
  private final Map<Integer, Map<CellAddress, Optional<Value>>> seen = new HashMap<>();
  private final BitSet overtaken = new BitSet();
  private CellReader reader;
  private @Nullable Lanes lanes;

  /**
   * A view that will read the heads itself.
   *
   * @param earlier the lanes as the query before this one saw them
   * @param quiet the lanes that have probably committed nothing since
   */
  Snapshot(Ledger ledger, Lanes earlier, BitSet quiet) {
    this.ledger = ledger;
    this.earlier = earlier;
    this.quiet = quiet;
    this.reader = new CellReader(ledger.store());
  }

  /** A view as of heads that have been read already. */
  public static Snapshot asOf(Ledger ledger, Lanes lanes) {
    Snapshot snapshot = new Snapshot(ledger, lanes, new BitSet());
    snapshot.lanes = lanes;
    return snapshot;
  }

  /** The value of a cell in a lane whose last committed txid is known to be at least this. */
  static @Nullable Value committed(StateSpec<?, ?, ?> state, Cell cell, long committed) {
    // [read-committed] Only opaque cells have a prev.
    boolean pending = cell.txid() > committed && state.placement().kind() == Guarantee.OPAQUE;
    return pending ? cell.prev() : cell.value();
  }

  /** Runs a reading until it has seen whole txids only. It may throw on what it saw until then. */
  <T> T consistently(Supplier<T> reading) {
    for (int tries = 0; tries < TRIES; tries++) {
      try {
        T result = reading.get();
        if (!catchUp()) {
          return result;
        }
      } catch (TineException e) {
        if (!catchUp()) {
          throw e;
        }
      }
    }
    throw new TineException(Kind.UNAVAILABLE, "Commits kept overtaking this query. Try again.");
  }

  Lanes lanes() {
    if (lanes == null) {
      lanes = ledger.read(earlier);
    }
    return lanes;
  }

  /** The lanes if they have been read, else those that this view started from. */
  Lanes latest() {
    return lanes == null ? earlier : lanes;
  }

  /** For each key, the committed shares in the lanes from {@code firstLane} on. */
  public List<List<Value>> shares(
      StateSpec<?, ?, ?> state, List<String> keys, int firstLane, long now) {
    Layout layout = ledger.plan().layout();
    boolean packed = state.placement().isPacked();
    Map<String, CellAddress> homes = new LinkedHashMap<>();
    Map<String, List<Value>> shares = new HashMap<>();
    for (String key : keys) {
      if (shares.putIfAbsent(key, new ArrayList<>(1)) == null && now < state.keys().expires(key)) {
        homes.put(
            key,
            packed
                ? layout.bucket(state, state.placement().bucketOf(key))
                : layout.cell(state, key));
      }
    }
    Set<CellAddress> first = new LinkedHashSet<>(homes.values());
    load(state, packed, lane -> lane < firstLane ? Set.of() : first);

    Map<Integer, Map<String, CellAddress>> own = new TreeMap<>();
    for (int lane = firstLane; lane < lanes().count(); lane++) {
      own.put(lane, packed ? unpack(state, lane, homes, shares) : homes);
    }
    if (packed) {
      load(state, false, lane -> own.getOrDefault(lane, Map.of()).values());
    }
    own.forEach(
        (lane, cells) ->
            cells.forEach(
                (key, address) ->
                    value(lane, address).ifPresent(requireNonNull(shares.get(key))::add)));
    return keys.stream().map(key -> requireNonNull(shares.get(key))).toList();
  }

  /** Adds the shares that a lane's buckets hold, and returns where others may have spilled to. */
  private Map<String, CellAddress> unpack(
      StateSpec<?, ?, ?> state,
      int lane,
      Map<String, CellAddress> homes,
      Map<String, List<Value>> shares) {
    Map<CellAddress, Bucket> buckets = new HashMap<>();
    Map<String, CellAddress> spilled = new LinkedHashMap<>();
    homes.forEach(
        (key, home) -> {
          Bucket bucket =
              buckets.computeIfAbsent(home, h -> new Bucket(value(lane, h).orElse(null)));
          Value share = bucket.values().get(key);
          if (share != null) {
            requireNonNull(shares.get(key)).add(share);
          } else if (bucket.hasSpilled()) {
            spilled.put(key, ledger.plan().layout().cell(state, key));
          }
        });
    return spilled;
  }

  private Optional<Value> value(int lane, CellAddress address) {
    return seenIn(lane).getOrDefault(address, Optional.empty());
  }

  private Map<CellAddress, Optional<Value>> seenIn(int lane) {
    return seen.computeIfAbsent(lane, l -> new HashMap<>());
  }

  private void load(
      StateSpec<?, ?, ?> state, boolean buckets, IntFunction<Collection<CellAddress>> wanted) {
    int slice = CellReader.slice(state, buckets);
    if (lanes == null) {
      readHeadsWithQuietLanes(state, slice, wanted);
    }
    reader.read(unseen(lanes(), wanted), slice, cell -> see(state, cell));
  }

  /**
   * Saves a round trip. The earlier query's heads were read before these cells, so they can judge
   * them; and if a head read now has the same txid, the lane has committed nothing that they lack.
   */
  private void readHeadsWithQuietLanes(
      StateSpec<?, ?, ?> state, int slice, IntFunction<Collection<CellAddress>> wanted) {
    List<ItemKey> guess = unseen(earlier, lane -> quiet.get(lane) ? wanted.apply(lane) : Set.of());
    if (guess.size() > slice) {
      return;
    }
    Ledger.Reading reading = ledger.read(earlier, guess);
    lanes = reading.lanes();
    for (ItemKey key : guess) {
      int lane = CellAddress.laneOf(key);
      if (reading.lanes().committed(lane) == earlier.committed(lane)) {
        see(state, (Cell) reading.items().getOrDefault(key, Cell.absent(key)));
      }
    }
  }

  /** A lane that has committed nothing cannot change an answer, and is not read. */
  private List<ItemKey> unseen(Lanes known, IntFunction<Collection<CellAddress>> wanted) {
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

  private void see(StateSpec<?, ?, ?> state, Cell cell) {
    int lane = CellAddress.laneOf(cell.key());
    long committed = lanes().committed(lane);
    seenIn(lane)
        .put(CellAddress.of(cell.key()), Optional.ofNullable(committed(state, cell, committed)));
    if (cell.prevTxid() > committed) {
      overtaken.set(lane);
    }
  }

  /**
   * [retry-overtaken-read] Where even prev is past the head, cells may show different txids. Moves
   * those lanes on, and only those: starting all lanes again would starve under load. A single cell
   * shows a whole txid whichever it is.
   */
  private boolean catchUp() {
    boolean moved = false;
    for (int lane : overtaken.stream().toArray()) {
      if (seenIn(lane).size() > 1) {
        lanes = lanes().with(lane, ledger.head(lane));
        seenIn(lane).clear();
        reader = new CellReader(ledger.store());
        moved = true;
      }
    }
    overtaken.clear();
    return moved;
  }
}
