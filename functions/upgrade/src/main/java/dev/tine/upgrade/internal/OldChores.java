package dev.tine.upgrade.internal;

import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys whose conditions the old release had yet to test. Each is written once more, with the
 * value that it has, so that the next sweep finds it changed.
 */
record OldChores(OldManifest manifest, OrderedStore table, Lanes lanes, List<String> copied) {
  /** A chore has at most 150 keys, whose values may be large. */
  private static final int PAGE_CHORES = 1;

  /** Does the next page, and returns where to go on. A cursor is a lane and a sort key. */
  Optional<Bytes> touch(Bytes cursor, Work work) {
    ByteReader in = new ByteReader(cursor.array());
    int lane = in.hasMore() ? in.count() : 0;
    String last = in.hasMore() ? in.text() : "";
    for (; lane < manifest.lanes(); lane++, last = "") {
      String partition = manifest.topology() + "#chores#" + lane;
      ItemKey after = last.isEmpty() ? null : new ItemKey(Table.STATE, partition, last);
      OrderedStore.Page page = table.query(Table.STATE, partition, "t", "t~", after, PAGE_CHORES);
      page.items().forEach(chore -> touch(lanes.value(chore), work));
      ItemKey next = page.next();
      if (next != null || !page.items().isEmpty()) {
        ByteWriter out = new ByteWriter().number(next == null ? lane + 1 : lane);
        return Optional.of(new Bytes(out.text(next == null ? "" : next.sort()).toByteArray()));
      }
    }
    return Optional.empty();
  }

  private void touch(@Nullable Value chore, Work work) {
    if (chore == null) {
      return;
    }
    ByteReader in = new ByteReader(chore.bytes().array());
    in.requireForm(1, "A chore of the outbox");
    String name = in.text();
    in.texts(); // The names of its conditions
    List<String> keys = in.texts();
    Optional<StateSpec<?, ?, ?>> state = work.plan().findState(name).filter(work.plan()::isWatched);
    if (state.isPresent() && copied.contains(name)) {
      Generation live = work.catalog().state(name).live();
      Iterator<List<Value>> values = work.get(live, keys).iterator();
      for (String key : keys) {
        List<Value> own = values.next();
        if (!own.isEmpty()) {
          work.put(state.get(), live, key, own);
        }
      }
    }
  }
}
