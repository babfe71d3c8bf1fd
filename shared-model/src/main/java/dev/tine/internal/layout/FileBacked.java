package dev.tine.internal.layout;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.files.Entry;
import dev.tine.internal.files.FileCache;
import dev.tine.internal.files.FileList;
import dev.tine.internal.files.MissingFile;
import dev.tine.internal.files.Rewrite;
import dev.tine.internal.files.Shares;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.KeySpan;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.FileRules;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state is held in memory and backed by immutable files. Each lane has one cell, which lists
 * the lane's files. So a txid writes one file and one cell, whatever its number of keys, and the
 * file store needs no conditional write.
 */
final class FileBacked implements StateLayout {
  private static final int TRIES = 12;

  /** How many keys a range takes from one lane before it turns to the next. */
  private static final int KEYS_PER_ROUND = 1_000;

  private static final int BYTES_PER_ROUND = 1 << 20;
  private static final String CURSOR = "files";

  private final StateSpec<?, ?, ?> state;
  private final Addresses addresses;
  private final FileStore store;
  private final FileCache cache;
  private final FileRules rules;
  private final CellAddress address;
  private final CellKind kind;

  FileBacked(
      Addresses addresses,
      StateSpec<?, ?, ?> state,
      FileStore store,
      FileCache cache,
      FileRules rules) {
    this.state = state;
    this.addresses = addresses;
    this.store = store;
    this.cache = cache;
    this.rules = rules;
    this.address = addresses.fileList(state.name());
    this.kind = new CellKind(state.name(), Guarantee.OPAQUE, CellReader.LARGE_SLICE);
  }

  @Override
  public Slots open(OwnCells cells) {
    Slot cell = cells.slots(kind, List.of(address), i -> Item.NEVER).get(0);
    LaneView lane = cells.lane();
    FileList list = listIn(cell.get(), lane);
    Shares shares = load(list, lane);
    return new FileSlots(
        shares,
        changes -> {
          Rewrite rewrite = rewrite(cells, list, shares, changes, Optional.empty());
          cell.set(rewrite.after().encode());
          cells.attach(rewrite);
        });
  }

  @Override
  public OrderedStore.Page traces(OrderedStore home, Doomed doomed, @Nullable ItemKey after) {
    return home.query(
        Table.STATE, address.partition(), Addresses.FIRST, Addresses.LAST, after, Limits.LANES);
  }

  /** Writes the lane a new snapshot without the keys, and deletes all its other files. */
  @Override
  public void erase(OwnCells own, List<Cell> cells, Doomed doomed) {
    LaneView lane = own.lane();
    FileList list = listIn(cells.get(0).value(), lane);
    Rewrite rewrite = rewrite(own, list, load(list, lane), List.of(), Optional.of(doomed::test));
    own.erase(Change.erasing(cells.get(0), rewrite.after().encode(), Item.NEVER));
    own.attach(rewrite);
  }

  private FileList listIn(@Nullable Value value, LaneView lane) {
    return value != null
        ? FileList.decode(value)
        : new FileList(
            addresses.folder(state.name(), lane.mark(state.name()), lane.number()), List.of());
  }

  private Shares load(FileList list, LaneView lane) {
    try {
      return cache.load(store, list, lane::keepAlive);
    } catch (MissingFile e) {
      // Only a later txid of this lane deletes files.
      lane.confirm();
      throw e.lost(state.name());
    }
  }

  private Rewrite rewrite(
      OwnCells cells,
      FileList list,
      Shares shares,
      List<Entry> changes,
      Optional<Predicate<String>> erased) {
    long now = cells.now() / 1000;
    WindowScheme windows = state.keys().windows();
    Optional<Predicate<String>> expired =
        windows == null || windows.retention() == null
            ? Optional.empty()
            : Optional.of(key -> state.deletableAt(key) <= now);
    LaneView lane = cells.lane();
    Rewrite.Target target =
        new Rewrite.Target(state.name(), store, cache, rules, expired, erased, lane::keepAlive);
    return new Rewrite(target, list, shares, changes, lane.owner().txid(), lane.attempt());
  }

  @Override
  public void lookUp(CommittedCells cells, Collection<String> keys, BiConsumer<String, Value> out) {
    cells.load(kind, lane -> keys.isEmpty() ? List.of() : List.of(address));
    long bytes = 0;
    for (int lane = 0; lane < cells.lanes() && !keys.isEmpty(); lane++) {
      Shares shares;
      try {
        shares = cache.load(store, FileList.decode(cells.value(lane, address)), () -> {});
      } catch (MissingFile e) {
        requireReplaced(e, cells.store(), lane);
        throw cells.overtaken(lane);
      }
      for (String key : keys) {
        Value share = shares.get(key);
        if (share != null) {
          bytes = CellReader.requireRoom(bytes + share.bytes().size());
          out.accept(key, share);
        }
      }
    }
  }

  @Override
  public boolean range(Listing listing, KeySpan span, KeyVisitor visitor) {
    KeySpan rest = span.after().isEmpty() ? span : span.from(span.after() + KeySpan.AFTER);
    Merge merge =
        new Merge(
            listing, state, (key, shares) -> !span.contains(key) || visitor.visit(key, shares));
    return rest.isEmpty() || visit(listing, merge, rest.from(), Optional.ofNullable(rest.to()));
  }

  @Override
  public @Nullable Cursor export(Listing listing, @Nullable Cursor cursor, KeyVisitor visitor) {
    if (cursor != null && !cursor.first().equals(CURSOR)) {
      throw Cursor.foreign(null);
    }
    int[] count = {0};
    Merge merge =
        new Merge(
            listing,
            state,
            (key, shares) -> visitor.visit(key, shares) && ++count[0] < Limits.PAGE_KEYS);
    return visit(
            listing, merge, cursor == null ? "" : cursor.second() + KeySpan.AFTER, Optional.empty())
        ? null
        : new Cursor(CURSOR, merge.lastKey());
  }

  @Override
  public List<StoredShare> inspect(Listing listing, String key) {
    List<StoredShare> shares = new ArrayList<>();
    for (Cell cell : listing.inEveryLane(address)) {
      try {
        Value prev = cache.load(store, FileList.decode(cell.prev()), () -> {}).get(key);
        shares.add(
            new StoredShare(
                cell, cache.load(store, FileList.decode(cell.value()), () -> {}).get(key), prev));
      } catch (MissingFile e) {
        requireReplaced(e, listing.store(), CellAddress.laneOf(cell.key()));
        throw overtaken();
      }
    }
    return shares;
  }

  /** Works in rounds, so that only one lane's files need to be in memory at a time. */
  private boolean visit(Listing listing, Merge merge, String first, Optional<String> end) {
    List<Cell> cells = new ArrayList<>(listing.inEveryLane(address));
    for (String from = first; ; ) {
      // A round is complete up to the least key at which any lane's part of it was cut.
      Optional<String> until = end;
      List<Map<String, Value>> round = new ArrayList<>();
      for (int i = 0; i < cells.size(); i++) {
        Map<String, Value> taken = new LinkedHashMap<>();
        until = take(committedShares(listing, cells, i), from, until, taken);
        round.add(taken);
      }
      for (int i = 0; i < cells.size(); i++) {
        for (Map.Entry<String, Value> share : round.get(i).entrySet()) {
          if (isUnder(share.getKey(), until)) {
            merge.add(share.getKey(), CellAddress.laneOf(cells.get(i).key()), share.getValue());
          }
        }
      }
      if (!merge.flush()) {
        return false;
      }
      if (until.equals(end)) {
        return true;
      }
      from = until.orElseThrow();
    }
  }

  /** Takes a round's worth of shares, and returns the bound under which it has taken all. */
  private static Optional<String> take(
      Shares shares, String from, Optional<String> until, Map<String, Value> taken) {
    List<String> cutAt = new ArrayList<>(1);
    long[] bytes = {0};
    shares.visit(
        from,
        (key, share) -> {
          if (!isUnder(key, until)) {
            return false;
          }
          if (taken.size() > KEYS_PER_ROUND || bytes[0] > BYTES_PER_ROUND) {
            return !cutAt.add(key);
          }
          bytes[0] += share.bytes().size();
          taken.put(key, share);
          return true;
        });
    return cutAt.stream().findFirst().or(() -> until);
  }

  private static boolean isUnder(String key, Optional<String> bound) {
    return bound.isEmpty() || ItemKey.compare(key, bound.get()) < 0;
  }

  /**
   * A lane's committed share. If its files have been replaced, its cell is replaced by a newer one.
   */
  private Shares committedShares(Listing listing, List<Cell> cells, int index) {
    int lane = CellAddress.laneOf(cells.get(index).key());
    for (int tries = 0; tries < TRIES; tries++) {
      try {
        return cache.load(
            store,
            FileList.decode(kind.committedValue(cells.get(index), listing.heads().committed(lane))),
            () -> {});
      } catch (MissingFile e) {
        cells.set(index, requireReplaced(e, listing.store(), lane));
      }
    }
    throw overtaken();
  }

  /** Reads a lane's cell again and returns it, unless it shows that a missing file is lost. */
  private Cell requireReplaced(MissingFile missing, Store home, int lane) {
    ItemKey key = address.in(lane);
    Cell cell = (Cell) home.get(List.of(key)).getOrDefault(key, Cell.absent(key));
    if (missing.isListedIn(cell)) {
      throw missing.lost(state.name());
    }
    return cell;
  }

  private static TineException overtaken() {
    return new TineException(Kind.UNAVAILABLE, "Commits kept overtaking this query. Try again.");
  }
}
