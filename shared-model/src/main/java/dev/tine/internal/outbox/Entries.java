package dev.tine.internal.outbox;

import dev.tine.internal.catalog.Counters;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.records.Issued;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Item;
import java.time.Duration;
import java.util.Optional;

/** Adds an entry to the outbox, together with the record of what has been said of its key. */
public final class Entries {
  /** An entry of a window that has expired stays this long, for whoever reads the outbox. */
  private static final long LEAST_LIFE_SECONDS = Duration.ofDays(30).toSeconds();

  private Entries() {}

  /** What has been said of a key once it has one more entry. */
  public static Issued next(
      Optional<Issued> before, String subject, String keyJson, String totalJson, boolean additive) {
    return new Issued(
        before.map(Issued::entries).orElse(0) + 1, true, additive, subject, keyJson, totalJson);
  }

  /** Takes the id of the close that issues the entry, or 0 for an alert. */
  public static void store(
      Work work, String name, String key, Issued next, String valueJson, long close, long expires) {
    int before = next.entries() - 1;
    // An erase changes the catalog, on which every txid rests.
    long erases =
        Counters.in(work.transaction().snapshot().get(Own.erasesLike(next.subject())).orElse(null));
    new OutboxEntry(
            OutboxEntry.id(work.plan().name(), name, key, before, erases),
            name,
            next.subject(),
            next.keyJson(),
            valueJson,
            next.totalJson(),
            close != 0 && before > 0,
            close,
            0,
            false)
        .store(work.transaction(), key, before, expires);
    work.transaction().put(Issued.key(name, key), next.encode(), close == 0 ? expires : Item.NEVER);
  }

  /** The epoch second from which a key's entries go with it, or {@link Item#NEVER}. */
  public static long expiry(StateSpec<?, ?, ?> state, String key, long now) {
    long deletable = state.deletableAt(key);
    return deletable == Item.NEVER
        ? deletable
        : Math.max(deletable, now / 1000) + LEAST_LIFE_SECONDS;
  }
}
