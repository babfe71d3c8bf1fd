package dev.tine.internal.sim;

import dev.tine.internal.TineException;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.StoreException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A query that begins now. Its reply must be of a txid from the last one so far on. */
record Reading(History history, Trace trace, int first) {
  /** The refusals that a reader may rightly get. */
  private static final List<String> REFUSALS =
      List.of("since the first page", "can no longer be read", "is incomplete");

  static Reading fromNow(History history, Trace trace) {
    return new Reading(history, trace, (int) history.txid());
  }

  /** Takes a query that returns the check of its reply. */
  Task task(String name, Function<Queries, Runnable> query) {
    return new Task(
        name,
        List.of(),
        (engine, now) -> {
          try {
            return query.apply(engine.queries());
          } catch (StoreException e) {
            return () -> {};
          } catch (TineException e) {
            if (e.kind() != TineException.Kind.UNAVAILABLE
                && REFUSALS.stream().noneMatch(e.getMessage()::contains)) {
              throw e;
            }
            return () -> trace.say(e::getMessage);
          }
        });
  }

  /** Takes what a reply should be as of each txid so far. */
  void requireOneTxid(long[] seen, List<long[]> byTxid) {
    require(
        seen, since(byTxid), since(byTxid).stream().anyMatch(view -> Arrays.equals(view, seen)));
  }

  /** Each key must have a value that it had while it was read. */
  void requireKeyByKey(long[] seen, List<long[]> byTxid) {
    requireKeyByKey(seen, since(byTxid), key -> false);
  }

  /** Takes a test for the keys that an erase may have hidden between two pages. */
  void requireExport(OptionalLong txid, long[] seen, List<long[]> byTxid, IntPredicate hidden) {
    if (txid.orElse(first) < first) {
      throw new Violation("An export that began after txid %s is of %s.".formatted(first, txid));
    }
    requireKeyByKey(
        seen,
        txid.isPresent() ? List.of(byTxid.get((int) txid.getAsLong())) : since(byTxid),
        hidden);
  }

  private void requireKeyByKey(long[] seen, List<long[]> views, IntPredicate hidden) {
    require(
        seen,
        views,
        IntStream.range(0, seen.length)
            .allMatch(
                key ->
                    (seen[key] == 0 && hidden.test(key))
                        || views.stream().anyMatch(view -> view[key] == seen[key])));
  }

  private List<long[]> since(List<long[]> byTxid) {
    return byTxid.subList(first, byTxid.size());
  }

  private void require(long[] seen, List<long[]> views, boolean explained) {
    trace.note(Event.CHECKED_QUERY);
    if (!explained) {
      throw new Violation(
          "A query saw %s, but the committed values were %s."
              .formatted(
                  Arrays.toString(seen), views.stream().map(Arrays::toString).distinct().toList()));
    }
  }
}
