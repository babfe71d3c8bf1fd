package dev.tine.upgrade.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.log.Format;
import dev.tine.internal.log.Log;
import dev.tine.internal.store.StoreException;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Brings a topology's data from format 1 or 2 into the log. It checks the deploy, fences the old
 * release, copies, checks the copy, opens the log, and then deletes the old data. It may be killed
 * anywhere, and any number of functions may do it at once. A process keeps one.
 */
public final class Upgrade {
  /** The variable that names, with commas between, the states that may be left behind. */
  public static final String WITHOUT = "TINE_UPGRADE_WITHOUT";

  /** Deleting the old data holds up an event for about this long at most. */
  private static final long REMOVAL_MILLIS = 1_000;

  private static final long MILLIS_AFTER_FAILURE = 60_000;

  /** A late write to a non-transactional cell can make one check fail, but not so many. */
  private static final int CHECKS = 3;

  private final Ingestor ingestor;
  private final Set<String> givenUp;
  private final Consumer<String> notes;

  // The ingestor runs one piece of work at a time, which guards these.
  private boolean cold = true;
  private boolean nothingOld;
  private boolean deletedOnce;
  private long nextRemoval = Long.MIN_VALUE;

  /**
   * Makes one, with no request yet.
   *
   * @param without the value of {@link #WITHOUT}, or ""
   * @param notes takes what an operator should know
   */
  public Upgrade(Ingestor ingestor, String without, Consumer<String> notes) {
    this.ingestor = ingestor;
    this.givenUp = Set.copyOf(Arrays.asList(without.strip().split("\\s*,\\s*", -1)));
    this.notes = notes;
  }

  /**
   * Returns once the log can be used, and deletes some of the old data. With none left, it sends no
   * request that the engine would not.
   *
   * @param deadline epoch milliseconds by which it must have returned
   * @throws TineException that is {@code UNAVAILABLE} and tells the progress if the time was too
   *     short, or a {@code CONFLICT} if this deploy cannot do the upgrade
   */
  public void run(long deadline) {
    ingestor.operate(
        deadline,
        (session, outbox) -> {
          open(session);
          removeInPassing(session, Math.min(REMOVAL_MILLIS, session.millisLeft() / 10));
          return session;
        });
  }

  /** Like {@link #run}, for a timer, which has more time to delete the old data. */
  public void runAtLeisure(long deadline) {
    ingestor.operate(
        deadline,
        (session, outbox) -> {
          open(session);
          removeInPassing(session, session.millisLeft() / 3);
          return session;
        });
  }

  /** Like {@link #run}, for an erase. It throws unless all the old data has been deleted. */
  public void runToEnd(long deadline) {
    ingestor.operate(
        deadline,
        (session, outbox) -> {
          open(session);
          // Another function may have upgraded tables that this one has found empty.
          nothingOld = false;
          remove(session, session.millisLeft() / 2);
          if (!nothingOld && !deletedOnce) {
            throw new TineException(
                TineException.Kind.UNAVAILABLE,
                "What the earlier release stored is still being deleted, and an erase must wait for that. Try again.");
          }
          return session;
        });
  }

  private void open(Session session) {
    Log log = session.database().log();
    if (cold) {
      // The engine needs its manifest anyway, so a cold function makes one request only.
      Optional<OldManifest> old = OldManifest.in(log.formatItem(), session.plan().name());
      boolean isOpen = log.whyClosed().isEmpty();
      cold = false;
      if (isOpen) {
        nothingOld = old.isEmpty();
        return;
      }
    } else if (log.whyClosed().isEmpty()) {
      return;
    }
    nothingOld = false;
    Optional<OldManifest> manifest = claim(session);
    if (manifest.isPresent()) {
      fill(session, manifest.get());
    }
    session.database().requireOpen();
  }

  /** Checks the deploy, and makes earlier releases refuse the very manifest that it has checked. */
  private Optional<OldManifest> claim(Session session) {
    while (true) {
      Optional<OldManifest> found = read(session);
      if (found.isEmpty() || found.get().isRaised()) {
        return found;
      }
      OldManifest manifest = found.get();
      new OldCatalog(manifest, stores(session, manifest), session.registration()).requireFit();
      // With no closed log, the raised manifest would be that of a topology that has stored
      // nothing.
      session.database().log().keepClosed(status(session, "it has begun"));
      manifest.raise(session.database().stores().home());
    }
  }

  private void fill(Session session, OldManifest manifest) {
    Log log = session.database().log();
    OldStores stores = stores(session, manifest);
    // A step that began with less time than this would seldom end, and its work would be lost.
    long reserve = session.millisLeft() / 3;
    Copy copy = new Copy(session, manifest, stores, new Fence(manifest, stores).raise());
    Progress progress;
    do {
      progress = copy.step();
      if (progress.phase() == Progress.Phase.CHECKING
          && progress.counts().equals(Progress.Counts.NONE)) {
        // The check should read the copy where it will stay.
        session.report(log.maintenance().checkpoint(session.now() + session.millisLeft() / 2));
      } else {
        session.maintain();
      }
    } while (progress.phase() != Progress.Phase.DONE
        && session.millisLeft() > reserve
        && !isFailing(progress));
    session.troubles().forEach(notes);
    if (progress.phase() == Progress.Phase.DONE) {
      log.open();
      report(manifest, progress);
    } else if (isFailing(progress)) {
      String cause =
          status(session, "the copy keeps failing its check, and the old data has been kept");
      log.keepClosed(cause);
      throw new TineException(TineException.Kind.CONFLICT, cause);
    } else {
      log.keepClosed(status(session, progress.describe()));
    }
  }

  /** Whether yet another check is about to begin. */
  private static boolean isFailing(Progress progress) {
    return progress.checks() >= CHECKS
        && progress.phase() == Progress.Phase.CHECKING
        && progress.source() == 0
        && progress.cursor().size() == 0;
  }

  private void report(OldManifest manifest, Progress progress) {
    notes.accept("The stored data has been upgraded to format " + Format.CURRENT + ".");
    manifest.live().values().stream()
        .filter(live -> !live.isOutdated() && !progress.copied().contains(live.state()))
        .forEach(
            live ->
                notes.accept(
                    "The values of state '%s' were left in %s."
                        .formatted(live.state(), live.store())));
    manifest
        .orders()
        .running()
        .filter(Orders.Running::isFilling)
        .ifPresent(
            rebuild ->
                notes.accept(
                    "A rebuild was running, and has been given up. Run `tine rebuild %s` again."
                        .formatted(rebuild.target())));
  }

  /** A failure holds up no event. */
  private void removeInPassing(Session session, long millis) {
    try {
      if (session.now() >= nextRemoval) {
        remove(session, millis);
      }
    } catch (StoreException | TineException e) {
      nextRemoval = session.now() + MILLIS_AFTER_FAILURE;
      notes.accept(
          "Deleting what the earlier release stored has failed, and will go on: " + e.getMessage());
    }
  }

  private void remove(Session session, long millis) {
    long until = session.now() + millis;
    for (boolean first = true; !nothingOld; first = false) {
      Optional<OldManifest> manifest = read(session);
      nothingOld = manifest.isEmpty();
      // An earlier release may have begun to write to tables that were empty a moment ago.
      if (manifest.isEmpty() || !manifest.get().isRaised()) {
        return;
      }
      OptionalLong secondPass = Removal.secondPass(manifest.get());
      deletedOnce = secondPass.isPresent();
      nextRemoval = secondPass.orElse(Long.MIN_VALUE);
      if (session.now() < nextRemoval || (!first && session.now() >= until)) {
        return;
      }
      session.database().requireOpen();
      new Removal(manifest.get(), stores(session, manifest.get()), session.now()).step();
    }
  }

  private OldStores stores(Session session, OldManifest manifest) {
    return new OldStores(manifest, session.database().stores(), givenUp);
  }

  private static Optional<OldManifest> read(Session session) {
    return OldManifest.read(session.database().stores().home(), session.plan().name());
  }

  private static String status(Session session, String progress) {
    return "Topology '%s' is being upgraded from an earlier format: %s. Each call of the ingest function takes that further."
        .formatted(session.plan().name(), progress);
  }
}
