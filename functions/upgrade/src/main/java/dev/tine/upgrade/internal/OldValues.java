package dev.tine.upgrade.internal;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.keys.KeyText;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers each key's shares from the cells of one old generation, in any of their layouts. */
final class OldValues {
  private static final String KEY = "k";
  private static final String BUCKET = "b";

  private final OldGeneration generation;
  private final String prefix;
  private final Store store;
  private final Lanes lanes;
  private final int laneCount;

  /** The partition whose buckets were read last, and those. */
  private String bucketsOf = "";

  private List<Bucket> buckets = List.of();

  /**
   * Many keys' shares in one lane of a packed state.
   *
   * @param spilled whether a key that it lacks may have a cell of its own
   */
  private record Bucket(boolean spilled, Map<String, Value> shares) {
    static Bucket of(@Nullable Value value) {
      Map<String, Value> shares = new LinkedHashMap<>();
      ByteReader in = new ByteReader(value == null ? new byte[0] : value.bytes().array());
      boolean spilled = in.hasMore() && in.flag();
      while (in.hasMore()) {
        shares.put(in.text(), requireNonNull(in.value()));
      }
      return new Bucket(spilled, shares);
    }
  }

  OldValues(OldManifest manifest, OldGeneration generation, Store store, Lanes lanes) {
    this.generation = generation;
    this.prefix = generation.cells(manifest.topology());
    this.store = store;
    this.lanes = lanes;
    this.laneCount = manifest.lanes();
  }

  /**
   * Adds the keys of one of the cells that a scan has found. Of a key's cells that lie together,
   * the first does that for all.
   */
  void read(List<Item> items, int index, Page page) {
    ItemKey cell = items.get(index).key();
    if (index > 0 && isBeside(items.get(index - 1).key(), cell)) {
      return;
    }
    String partition = cell.partition();
    String stem = OldItems.stem(cell);
    if (stem.equals(BUCKET)) {
      Set<String> keys = new TreeSet<>();
      buckets(partition).forEach(bucket -> keys.addAll(bucket.shares().keySet()));
      keys.forEach(key -> addPacked(partition, key, Optional.empty(), page));
      return;
    }
    int end = index + 1;
    while (end < items.size() && isBeside(items.get(end).key(), cell)) {
      end++;
    }
    // The scan may have begun or ended among these, or have no order.
    List<Item> cells =
        index == 0 || end == items.size() || !(store instanceof OrderedStore)
            ? inEveryLane(partition, stem)
            : items.subList(index, end);
    String rest = stem.substring(KEY.length());
    if (generation.isPacked()) {
      addPacked(partition, rest, Optional.of(cells), page);
    } else {
      String key =
          generation.isSpread() ? unswapped(rest) : partition.substring(prefix.length()) + rest;
      page.addTotal(generation.state(), key, List.copyOf(shares(cells, page).values()));
    }
  }

  private void addPacked(String partition, String key, Optional<List<Item>> known, Page page) {
    List<Bucket> all = buckets(partition);
    boolean mayHaveSpilled =
        all.stream().anyMatch(bucket -> bucket.spilled() && !bucket.shares().containsKey(key));
    SortedMap<Integer, Value> shares =
        shares(
            mayHaveSpilled ? known.orElseGet(() -> inEveryLane(partition, KEY + key)) : List.of(),
            page);
    for (int lane = 0; lane < all.size(); lane++) {
      Value packed = all.get(lane).shares().get(key);
      if (packed != null) {
        shares.put(lane, packed);
      }
    }
    page.addTotal(generation.state(), key, List.copyOf(shares.values()));
  }

  /**
   * By lane. A key of which any share has expired has none, since its window has ended long ago.
   */
  private SortedMap<Integer, Value> shares(List<Item> cells, Page page) {
    SortedMap<Integer, Value> shares = new TreeMap<>();
    for (Item cell : cells) {
      int lane = OldItems.lane(cell.key());
      Value share = OldItems.value(cell, lanes.isPending(cell, lane) && generation.isOpaque());
      if (share != null && OldItems.hasExpired(cell.expires(), page.now)) {
        return new TreeMap<>();
      } else if (share != null) {
        shares.put(lane, share);
      }
    }
    return shares;
  }

  private List<Bucket> buckets(String partition) {
    if (!bucketsOf.equals(partition)) {
      List<Bucket> read = new ArrayList<>(Collections.nCopies(laneCount, Bucket.of(null)));
      for (Item cell : inEveryLane(partition, BUCKET)) {
        read.set(OldItems.lane(cell.key()), Bucket.of(lanes.value(cell)));
      }
      buckets = read;
      bucketsOf = partition;
    }
    return buckets;
  }

  private List<Item> inEveryLane(String partition, String stem) {
    List<ItemKey> keys =
        IntStream.range(0, laneCount)
            .mapToObj(lane -> OldItems.inLane(partition, stem, lane))
            .toList();
    return List.copyOf(store.get(keys).values());
  }

  /** A spread state has stored a key's window before its first part. */
  private String unswapped(String stored) {
    if (!generation.hasWindowSecond()) {
      return stored;
    }
    int first = KeyText.firstLength(stored);
    int second = first + KeyText.firstLength(stored.substring(first));
    return stored.substring(first, second) + stored.substring(0, first) + stored.substring(second);
  }

  private static boolean isBeside(ItemKey other, ItemKey cell) {
    return other.partition().equals(cell.partition())
        && OldItems.stem(other).equals(OldItems.stem(cell));
  }
}
