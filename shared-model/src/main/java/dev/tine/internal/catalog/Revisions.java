package dev.tine.internal.catalog;

import dev.tine.internal.log.Snapshot;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The subjects whose versions have changed since a close last checked them. Only their records can
 * have been counted under other versions than a dated lookup gives now.
 *
 * <p>Each note holds the txid that its writer saw. A change is noted for everyone if its key names
 * no subject, and counts for everyone once any record has looked up another subject's versions.
 */
public final class Revisions {
  private static final String EVERYONE = Keys.of(Own.REVISIONS, "everyone");
  private static final String SHARED = Keys.of(Own.REVISIONS, "shared");

  private final Rows notes;
  private final boolean isEveryone;
  private @Nullable Row next;

  /**
   * Reads what has changed since each of some entries was checked.
   *
   * @param from the digest of the first subject that will be asked for, or ""
   */
  public Revisions(Snapshot snapshot, List<String> triggers, String from) {
    long checked =
        triggers.stream()
            .mapToLong(name -> Counters.in(snapshot.get(checkedKey(name)).orElse(null)))
            .min()
            .orElse(Long.MAX_VALUE);
    boolean isShared = snapshot.get(SHARED).isPresent();
    Span all = Span.of(Own.REVISED, "");
    notes =
        snapshot
            .scan(isShared ? all : new Span(Keys.of(Own.REVISED, from), all.to()))
            .filter(row -> Counters.in(row) >= checked);
    next = notes.next();
    isEveryone =
        (isShared && next != null)
            || snapshot.get(EVERYONE).filter(row -> Counters.in(row) >= checked).isPresent();
  }

  /** Notes that a key of a state changes, if its values are versions. */
  static void change(Work work, StateSpec<?, ?, ?> state, String key) {
    if (state.rules().keepsVersions() && state.rules().hasSubject()) {
      note(work, Keys.of(Own.REVISED, Own.subject(state.rules().subjectOf(key)) + "#"));
    } else {
      changeAll(work, state);
    }
  }

  /** Notes that any key of a state may change, if its values are versions. */
  public static void changeAll(Work work, StateSpec<?, ?, ?> state) {
    if (state.rules().keepsVersions()) {
      note(work, EVERYONE);
    }
  }

  /** Notes that a subject's versions are erased, which matters if others have looked them up. */
  public static void erase(Work work) {
    if (work.transaction().get(SHARED).isPresent()) {
      note(work, EVERYONE);
    }
  }

  /** Notes that a record has looked up the versions of another subject. */
  public static void share(Work work) {
    note(work, SHARED);
  }

  /** Notes that no record of some entries differs for a change from before a txid. */
  public static void check(Work work, String trigger, long txid) {
    work.transaction().put(checkedKey(trigger), Counters.of(txid));
  }

  /**
   * The digest of the first subject from this one on whose records are to be checked, or null if
   * there is none. Subjects are asked for in order.
   */
  public @Nullable String from(String subject) {
    if (isEveryone) {
      return subject;
    }
    while (next != null && subjectOf(next).compareTo(subject) < 0) {
      next = notes.next();
    }
    return next == null ? null : subjectOf(next);
  }

  private static String subjectOf(Row note) {
    return Keys.text(note.key()).replace("#", "");
  }

  private static void note(Work work, String key) {
    work.transaction().put(key, Counters.of(work.transaction().snapshot().txid()));
  }

  private static String checkedKey(String trigger) {
    return Keys.of(Own.REVISIONS, "checked " + trigger);
  }
}
