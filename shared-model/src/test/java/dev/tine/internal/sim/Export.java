package dev.tine.internal.sim;

import dev.tine.internal.keys.Cursor;
import dev.tine.internal.read.Queries;
import dev.tine.internal.state.StateSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * All keys of a state, read a key to a page, so that anything can come between two of them.
 *
 * @param txid the one that the pages say they are of, unless the state has cells
 */
record Export(OptionalLong txid, NavigableMap<String, Long> totals) {
  static Export of(Queries queries, String name) {
    return of(queries, queries.plan().state(name));
  }

  private static <R> Export of(Queries queries, StateSpec<?, ?, R> state) {
    NavigableMap<String, Long> totals = new TreeMap<>();
    Set<OptionalLong> txids = new HashSet<>();
    Cursor cursor = null;
    do {
      Page<R> page = new Page<>();
      cursor = queries.range(state, Queries.Range.ALL, cursor, page);
      txids.add(page.txid);
      if (txids.size() > 1 || page.totals.keySet().stream().anyMatch(totals::containsKey)) {
        throw new Violation("The pages of an export repeat a key, or are of several txids.");
      }
      totals.putAll(page.totals);
    } while (cursor != null);
    return new Export(txids.iterator().next(), totals);
  }

  private static final class Page<R> implements Queries.Sink<R> {
    final Map<String, Long> totals = new HashMap<>();
    OptionalLong txid = OptionalLong.empty();

    @Override
    public void begin(OptionalLong asOf, long closedBefore) {
      txid = asOf;
      totals.clear();
    }

    @Override
    public boolean add(String key, R value) {
      totals.put(key, (Long) value);
      return false;
    }
  }
}
