package dev.tine.internal.log;

import dev.tine.internal.TineException;
import dev.tine.internal.runs.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds runs that hold a tree as of an earlier txid, among those in use and those retired. */
public final class Past {
  private Past() {}

  /** The runs, of which the last may hold later changes too, but not combined with earlier ones. */
  static Optional<List<Run>> runs(Log log, Manifest manifest, String name, long txid) {
    Tree tree = manifest.tree(name);
    List<Run> known = new ArrayList<>(tree.runs());
    add(manifest.garbage().retired(), name, known);
    Optional<List<Run>> found = cover(known, Math.min(txid, tree.end()));
    List<Garbage.Archive> archives = manifest.garbage().archives();
    for (int i = archives.size() - 1; i >= 0 && found.isEmpty(); i--) {
      add(Cleanup.listedIn(log, manifest, archives.get(i)), name, known);
      found = cover(known, Math.min(txid, tree.end()));
    }
    return found;
  }

  /** The refusal of a page whose txid's runs are gone. */
  public static TineException gone(long txid) {
    return new TineException(
        TineException.Kind.CONFLICT,
        ("The first page was of txid %s, which can no longer be read: a list must end"
                + " within an hour, and an erase ends it. Start again.")
            .formatted(txid));
  }

  /** Clean-up deletes a retired run before it says so, so one that is missing has not been lost. */
  static Rows ofRetired(Log log, Manifest manifest, long txid, Supplier<Rows> scan) {
    Rows rows = Rows.concat(List.of(scan), Supplier::get);
    return () -> {
      try {
        return rows.next();
      } catch (Stale e) {
        if (log.follower.load().version() == manifest.version()) {
          throw gone(txid);
        }
        throw e;
      }
    };
  }

  private static void add(List<Garbage.Retired> retired, String tree, List<Run> known) {
    retired.stream().filter(one -> one.tree().equals(tree)).forEach(one -> known.add(one.run()));
  }

  private static Optional<List<Run>> cover(List<Run> known, long txid) {
    List<Run> cover = new ArrayList<>();
    for (long next = 1; next <= txid; next = cover.get(cover.size() - 1).last() + 1) {
      long first = next;
      Optional<Run> longest =
          known.stream()
              .filter(run -> run.first() == first && (run.last() <= txid || !run.merged()))
              .max(Comparator.comparingLong(Run::last));
      if (longest.isEmpty()) {
        return Optional.empty();
      }
      cover.add(longest.get());
    }
    return Optional.of(cover);
  }
}
