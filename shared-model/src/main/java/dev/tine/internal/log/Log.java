package dev.tine.internal.log;

import dev.tine.internal.Host;
import dev.tine.internal.TineException;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Stores;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A topology's log, as one process uses it. Any thread may read, and one at a time may write. A
 * process keeps one, for what it remembers between invocations.
 */
public final class Log {
  private static final int READS = 12;
  private static final long LONGEST_PAUSE_MILLIS = 250;

  final Host host;
  final Tuning tuning;
  final Function<Snapshot, Bases> bases;
  final String rulesSpace;
  final Ring ring;
  final Posts posts;
  final Files files;
  final Follower follower;

  /** Whether this process has committed, and how many segments got in before its last commit. */
  boolean hasCommitted;

  int rivals;

  /** The head that the last write has made, if it has committed. */
  @Nullable Head committed;

  private final String topology;
  private final OrderedStore table;
  private final Maintenance maintenance;

  /**
   * Opens a log, with no request yet.
   *
   * @param rulesSpace the space that {@code bases} reads, and that every transaction rests on
   */
  public Log(
      String topology,
      Stores stores,
      Host host,
      Tuning tuning,
      String rulesSpace,
      Function<Snapshot, Bases> bases) {
    this.topology = topology;
    this.table = stores.home();
    this.host = host;
    this.tuning = tuning;
    this.rulesSpace = rulesSpace;
    this.bases = bases;
    this.ring = new Ring(table, topology, tuning.slots());
    this.posts = new Posts(table, topology, host);
    this.files = new Files(topology, table, stores.bucket(), host, tuning);
    this.follower =
        new Follower(host, tuning, ring, new ManifestItem(table, topology, files, tuning));
    this.maintenance = new Maintenance(this);
  }

  /** Reads from a snapshot that has every txid so far. The reading may run more than once. */
  public <T> T read(Function<Snapshot, T> reading) {
    for (int tries = 1; ; tries++) {
      Head head = follower.refresh();
      try {
        return reading.apply(new Snapshot(this, head));
      } catch (Stale e) {
        recover(e, head);
        if (tries == READS) {
          throw new TineException(
              TineException.Kind.UNAVAILABLE, "Commits kept overtaking this read. Try again.", e);
        }
      }
    }
  }

  /** Like {@link #read}, for work that has no result. */
  void run(Consumer<Snapshot> work) {
    read(
        snapshot -> {
          work.accept(snapshot);
          return snapshot;
        });
  }

  /**
   * Like {@link #read}, but as of this process's last commit if it has just made one. That saves a
   * request.
   */
  public <T> T readAfterCommit(Function<Snapshot, T> reading) {
    Head head = committed;
    try {
      return head == null ? read(reading) : reading.apply(new Snapshot(this, head));
    } catch (Stale e) {
      return read(reading);
    }
  }

  /**
   * Computes a transaction and commits it. The work may run more than once. If this throws a {@link
   * StoreException}, or runs out of time, the transaction may yet commit.
   *
   * @param deadline the epoch millisecond after which it starts nothing new
   */
  public <T> Written<T> write(long deadline, Function<Transaction, T> work) {
    committed = null;
    return new Writer(this, deadline).write(work);
  }

  public Maintenance maintenance() {
    return maintenance;
  }

  /** Removes doomed keys from what is stored. */
  public Purge purge(long deadline) {
    return new Purge(this, deadline);
  }

  /**
   * Reads the item of the {@link Format}, and with it the manifest that a cold process needs next.
   */
  public Optional<Item> formatItem() {
    return follower.loadWith(Format.key(topology));
  }

  /** Why the log cannot be used yet, if an upgrade has to fill it first. Once open, it is free. */
  public Optional<String> whyClosed() {
    Manifest manifest = follower.manifest();
    if (!manifest.exists() || !manifest.closed().isEmpty()) {
      manifest = follower.load();
    }
    if (!manifest.exists()) {
      OptionalLong format = Format.read(table, topology);
      if (format.orElse(Format.CURRENT) != Format.CURRENT) {
        return Optional.of(notUpgraded());
      }
      // An upgrade may have made the log and raised the format between the two reads.
      manifest = format.isPresent() ? follower.load() : manifest;
    }
    return Optional.of(manifest.closed()).filter(why -> !why.isEmpty());
  }

  /**
   * Makes the log, if there is none, as one that is not in use yet, or says why it still is not.
   */
  public void keepClosed(String why) {
    follower.amend(
        List.of(),
        edit -> {
          boolean isNew = !edit.base.exists();
          edit.id = isNew ? newId() : edit.id;
          edit.closed = why;
          return isNew || !edit.base.closed().isEmpty();
        });
  }

  /** Puts a log that was kept closed in use. Check with {@link #whyClosed} that it is. */
  public void open() {
    follower.amend(
        List.of(),
        edit -> {
          edit.closed = "";
          return !edit.base.closed().isEmpty();
        });
  }

  /** The latest head, of a log that is made first if there is none. */
  Head headToWrite() {
    Head head = follower.refresh();
    while (!head.manifest().exists()) {
      if (!Format.claim(table, topology)) {
        throw new TineException(TineException.Kind.UNAVAILABLE, notUpgraded());
      }
      follower.amend(
          List.of(),
          edit -> {
            edit.id = newId();
            return !edit.base.exists();
          });
      head = follower.refresh();
    }
    return head;
  }

  /** Gets ready to start again after a snapshot was stale, and throws if a file has been lost. */
  void recover(Stale stale, Head head) {
    if (stale.isMissingFile() && follower.load().version() == head.manifest().version()) {
      throw new TineException(
          TineException.Kind.CONFLICT, String.valueOf(stale.getMessage()), stale);
    }
  }

  void requireTime(long deadline) {
    if (host.now() >= deadline) {
      throw new TineException(TineException.Kind.UNAVAILABLE, "The time ran out before a commit.");
    }
  }

  /** Sleeps for a random time that doubles with each step. */
  void pause(int step) {
    long most = Math.min(LONGEST_PAUSE_MILLIS, 2L << Math.min(step, 10));
    host.sleep(1 + Math.floorMod(host.random(), most));
  }

  private long newId() {
    return host.random() >>> 1;
  }

  private String notUpgraded() {
    return "Topology '%s' is stored in an earlier format. The ingest function upgrades it at its next call."
        .formatted(topology);
  }
}
