package dev.tine.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.commit.Change;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.KeySpan;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Many keys share a cell, their {@link Bucket}. A key that has no room in its bucket
 * <em>spills</em> into a cell of its own in the same partition. A key's bucket follows from its
 * first part, so a range has one bucket.
 */
final class Packed implements StateLayout {
  private static final int BUCKET_SLICE = 2_000;
  private static final int BUCKETS_PER_PAGE = 64;

  private final StateSpec<?, ?, ?> state;
  private final int buckets;
  private final String partitions;
  private final CellKind bucketKind;
  private final CellKind spillKind;

  Packed(Addresses addresses, StateSpec<?, ?, ?> state, int buckets) {
    this.state = state;
    this.buckets = buckets;
    this.partitions = addresses.cellsOf(state.name());
    this.bucketKind = new CellKind(state.name(), Guarantee.OPAQUE, BUCKET_SLICE);
    this.spillKind = CellKind.ofValues(state);
  }

  @Override
  public Slots open(OwnCells cells) {
    return new PackedSlots(
        this::bucketOf,
        numbers ->
            cells.slots(bucketKind, numbers.stream().map(this::bucket).toList(), i -> Item.NEVER),
        keys -> cells.slots(spillKind, keys.stream().map(this::spill).toList(), i -> Item.NEVER));
  }

  @Override
  public void lookUp(
      CommittedCells cells, Collection<String> keys, BiConsumer<String, Value> shares) {
    Map<CellAddress, List<String>> homes = new LinkedHashMap<>();
    keys.forEach(
        key -> homes.computeIfAbsent(bucket(bucketOf(key)), home -> new ArrayList<>()).add(key));
    cells.load(bucketKind, lane -> homes.keySet());
    Map<Integer, List<CellAddress>> spills = new TreeMap<>();
    for (int lane = 0; lane < cells.lanes(); lane++) {
      for (Map.Entry<CellAddress, List<String>> home : homes.entrySet()) {
        Bucket bucket = new Bucket(cells.value(lane, home.getKey()));
        for (String key : home.getValue()) {
          Value share = bucket.values().get(key);
          if (share != null) {
            shares.accept(key, share);
          } else if (bucket.mayHaveSpilled(key)) {
            spills.computeIfAbsent(lane, l -> new ArrayList<>()).add(spill(key));
          }
        }
      }
    }
    cells.load(spillKind, lane -> spills.getOrDefault(lane, List.of()));
    spills.forEach(
        (lane, addresses) -> {
          for (CellAddress address : addresses) {
            Value share = cells.value(lane, address);
            if (share != null) {
              shares.accept(keyAt(address), share);
            }
          }
        });
  }

  @Override
  public boolean range(Listing listing, KeySpan span, KeyVisitor visitor) {
    return span.isEmpty()
        || visit(
            listing,
            new Merge(listing, state, visitor),
            bucketOf(span.first()),
            span.from(),
            span.to());
  }

  @Override
  public @Nullable Cursor export(Listing listing, @Nullable Cursor cursor, KeyVisitor visitor) {
    if (cursor != null && !cursor.first().matches("[0-9]{1,9}")) {
      throw Cursor.foreign(null);
    }
    int first = cursor == null ? 0 : Integer.parseInt(cursor.first());
    int end = Math.min(buckets, first + BUCKETS_PER_PAGE);
    for (int number = first; number < end; number++) {
      String from = cursor != null && number == first ? cursor.second() : Addresses.FIRST;
      Merge merge = new Merge(listing, state, visitor);
      if (!visit(listing, merge, number, from, null)) {
        return new Cursor(Integer.toString(number), merge.lastKey() + KeySpan.AFTER);
      }
    }
    return end == buckets ? null : new Cursor(Integer.toString(end), Addresses.FIRST);
  }

  @Override
  public List<StoredShare> inspect(Listing listing, String key) {
    List<StoredShare> shares = new ArrayList<>();
    for (Cell cell : listing.inEveryLane(bucket(bucketOf(key)))) {
      shares.add(
          new StoredShare(
              cell,
              new Bucket(cell.value()).values().get(key),
              new Bucket(cell.prev()).values().get(key)));
    }
    listing.inEveryLane(spill(key)).forEach(cell -> shares.add(StoredShare.whole(cell)));
    return shares;
  }

  @Override
  public OrderedStore.Page traces(OrderedStore store, Doomed doomed, @Nullable ItemKey after) {
    return doomed.list(
        store,
        partitions,
        first -> partitions + bucketOf(first),
        after,
        cell ->
            isBucket(cell)
                ? new Bucket(cell.value()).remove(doomed::test)
                    || new Bucket(cell.prev()).remove(doomed::test)
                : doomed.test(keyAt(CellAddress.of(cell.key()))));
  }

  @Override
  public void erase(OwnCells own, List<Cell> cells, Doomed doomed) {
    for (Cell cell : cells) {
      if (isBucket(cell)) {
        Bucket bucket = new Bucket(cell.value());
        bucket.remove(doomed::test);
        own.erase(Change.erasing(cell, bucket.encode(), Item.NEVER));
      } else {
        own.erase(Change.tombstone(cell, own.now()));
      }
    }
  }

  private static boolean isBucket(Cell cell) {
    return !cell.key().sort().startsWith(Addresses.FIRST_KEY);
  }

  /**
   * Visits a bucket's keys, packed and spilled, from one key on and, if it is given, under another.
   */
  private boolean visit(
      Listing listing, Merge merge, int number, String from, @Nullable String to) {
    boolean spilled = false;
    for (Cell cell : listing.inEveryLane(bucket(number))) {
      // If the spilled cells were judged by an older txid than the bucket, a key that has just
      // moved out of the bucket would be found in neither place.
      Bucket bucket = new Bucket(merge.catchUpWith(cell));
      spilled |= bucket.hasSpilled();
      bucket
          .values()
          .forEach(
              (key, share) -> {
                if (ItemKey.compare(key, from) >= 0
                    && (to == null || ItemKey.compare(key, to) < 0)) {
                  merge.add(key, CellAddress.laneOf(cell.key()), share);
                }
              });
    }
    String last = to == null ? Addresses.PAST_KEYS : Addresses.FIRST_KEY + to;
    return (!spilled
            || merge.query(partitions + number, Addresses.FIRST_KEY + from, last, Packed::keyAt))
        && merge.flush();
  }

  private int bucketOf(String key) {
    CRC32 hash = new CRC32();
    hash.update(key.substring(0, KeyText.firstLength(key)).getBytes(UTF_8));
    return (int) (hash.getValue() % buckets);
  }

  private CellAddress bucket(int number) {
    return new CellAddress(partitions + number, "b");
  }

  private CellAddress spill(String key) {
    return new CellAddress(partitions + bucketOf(key), Addresses.FIRST_KEY + key);
  }

  private static String keyAt(CellAddress spill) {
    return spill.stem().substring(Addresses.FIRST_KEY.length());
  }
}
