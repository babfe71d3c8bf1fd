package dev.tine.internal.read;

import dev.tine.internal.Limits;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.state.Bucket;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Layout;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a state's keys in order. Each value is committed and holds all that was committed when the
 * heads were read; two keys may show different txids.
 */
public record Ranges(Ledger ledger, Lanes lanes, StateSpec<?, ?, ?> state, long now) {
  private static final int PAGE_ITEMS = 1_000;

  /** Takes keys with their shares. */
  public interface Visitor {
    /** Returns whether to go on. */
    boolean visit(String key, List<Value> shares);
  }

  /**
   * The encoded keys from {@code from} and under {@code to}. Both start with {@code first}, a key's
   * first part, unless {@code to} is {@link KeyText#past} it.
   */
  record Span(String first, String from, String to) {
    static Span of(String prefix) {
      return new Span(
          prefix.substring(0, KeyText.firstLength(prefix)), prefix, KeyText.past(prefix));
    }
  }

  /** Visits the keys with a prefix, all of them. */
  public void visitAll(String prefix, BiConsumer<String, List<Value>> visitor) {
    visitAll(prefix, new RangeBudget(ledger.store()), visitor);
  }

  void visitAll(String prefix, RangeBudget budget, BiConsumer<String, List<Value>> visitor) {
    visit(
        Span.of(prefix),
        (key, shares) -> {
          budget.count(shares);
          visitor.accept(key, shares);
          return true;
        });
  }

  /** Returns whether it got to the end of the span. */
  boolean visit(Span span, Visitor visitor) {
    if (ItemKey.compare(span.from(), span.to()) >= 0) {
      return true;
    }
    if (state.placement().isPacked()) {
      return visitBucket(state.placement().bucketOf(span.first()), span.from(), span.to(), visitor);
    }
    int skip = span.first().length();
    String to =
        span.to().startsWith(span.first())
            ? Layout.FIRST_KEY + span.to().substring(skip)
            : Layout.PAST_KEYS;
    Merge merge = new Merge(visitor);
    String partition = layout().cell(state, span.first()).partition();
    return merge.query(partition, Layout.FIRST_KEY + span.from().substring(skip), to)
        && merge.finish();
  }

  /** Visits a bucket's keys, packed and spilled, from one key on and under another if given. */
  boolean visitBucket(int number, String from, @Nullable String to, Visitor visitor) {
    CellAddress address = layout().bucket(state, number);
    Merge merge = new Merge(visitor);
    boolean spilled = false;
    for (Item item : ledger.store().get(inEveryLane(address)).values()) {
      Cell cell = (Cell) item;
      int lane = CellAddress.laneOf(cell.key());
      // Spilled cells must be judged by a txid no older than the bucket's, or a key that has just
      // moved out of it would be in neither place. A cell proves that the txid before it committed.
      merge.committed[lane] = Math.max(merge.committed[lane], cell.txid() - 1);
      Bucket bucket = new Bucket(Snapshot.committed(state, cell, merge.committed[lane]));
      spilled |= bucket.hasSpilled();
      bucket
          .values()
          .forEach(
              (key, share) -> {
                if (ItemKey.compare(key, from) >= 0
                    && (to == null || ItemKey.compare(key, to) < 0)) {
                  merge.add(key, lane, share);
                }
              });
    }
    String last = to == null ? Layout.PAST_KEYS : Layout.FIRST_KEY + to;
    return (!spilled || merge.query(address.partition(), Layout.FIRST_KEY + from, last))
        && merge.finish();
  }

  /** Visits the keys of some cells, which hold every lane's cell of each, in the order given. */
  boolean visitCells(List<Item> cells, Visitor visitor) {
    Merge merge = new Merge(visitor);
    CellAddress current = null;
    for (Item item : cells) {
      CellAddress address = CellAddress.of(item.key());
      if (!address.equals(current) && !merge.finish()) {
        return false;
      }
      current = address;
      merge.add(layout().keyAt(state, address), (Cell) item);
    }
    return merge.finish();
  }

  List<ItemKey> inEveryLane(CellAddress address) {
    return IntStream.range(0, lanes.count()).mapToObj(address::in).toList();
  }

  private Layout layout() {
    return ledger.plan().layout();
  }

  /** Gathers shares by key and lane, and passes each key on once no more can come for it. */
  private final class Merge {
    private final NavigableMap<String, SortedMap<Integer, Value>> waiting =
        new TreeMap<>(ItemKey::compare);
    private final long[] committed = new long[Limits.LANES];
    private final Visitor visitor;

    Merge(Visitor visitor) {
      this.visitor = visitor;
      Arrays.setAll(committed, lanes::committed);
    }

    /** The first share of a lane wins: a key may spill between the reads of bucket and cell. */
    void add(String key, int lane, @Nullable Value share) {
      if (share != null) {
        waiting.computeIfAbsent(key, k -> new TreeMap<>()).putIfAbsent(lane, share);
      }
    }

    void add(String key, Cell cell) {
      int lane = CellAddress.laneOf(cell.key());
      add(key, lane, Snapshot.committed(state, cell, committed[lane]));
    }

    boolean query(String partition, String from, String to) {
      ItemKey after = null;
      do {
        OrderedStore.Page page =
            ledger.store().query(Table.STATE, partition, from, to, after, PAGE_ITEMS);
        for (Item item : page.items()) {
          String key = layout().keyAt(state, CellAddress.of(item.key()));
          if (!passOn(waiting.headMap(key, false))) {
            return false;
          }
          add(key, (Cell) item);
        }
        after = page.next();
      } while (after != null);
      return true;
    }

    boolean finish() {
      return passOn(waiting);
    }

    private boolean passOn(NavigableMap<String, SortedMap<Integer, Value>> ready) {
      while (!ready.isEmpty()) {
        Map.Entry<String, SortedMap<Integer, Value>> next = ready.pollFirstEntry();
        if (now < state.keys().expires(next.getKey())
            && !visitor.visit(next.getKey(), List.copyOf(next.getValue().values()))) {
          return false;
        }
      }
      return true;
    }
  }
}
