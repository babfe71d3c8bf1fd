package dev.tine.internal.store;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A close, a rebuild or an erase, with how far it has got. It is stored in the manifest, so any
 * invocation can go on with it.
 *
 * @param id the version of the orders with which it began
 * @param target the state that is rebuilt, the subject that is erased, or the time of a close. An
 *     erase forgets its subject when it ends.
 * @param build the build that is carrying it out
 * @param started an epoch millisecond
 * @param place where the phase goes on
 * @param notes what the caller should know
 * @param failure why it is being given up, or ""
 */
public record Operation(
    long id,
    Kind kind,
    String target,
    String build,
    long started,
    Settings settings,
    Phase phase,
    Place place,
    Counts counts,
    List<String> notes,
    String failure) {
  /** Stored by name. */
  public enum Kind {
    CLOSE,
    REBUILD,
    ERASE
  }

  /** Stored by name. */
  public enum Phase {
    /** A close waits for every lane to reach its order. */
    CLOSING,
    /** A rebuild runs the history into the new generation. */
    REPLAYING,
    /** A rebuild compares the two generations. */
    COMPARING,
    /** A close or a rebuild makes the outbox entries that have become due. */
    EMITTING,
    /** A rebuild removes the generation that is no longer used. */
    CLEARING,
    ERASING,
    DONE
  }

  /**
   * What was asked for, and what was so when it began.
   *
   * @param finalBefore as in the orders that it found
   * @param replaces the stored name of the generation that a rebuild found in use, or ""
   */
  public record Settings(boolean dryRun, boolean reopen, long finalBefore, String replaces) {}

  /**
   * A place in a phase: which of its parts is in hand, and a cursor in that part, or "" at its
   * start.
   */
  public record Place(int part, String cursor) {
    public static final Place START = new Place(0, "");

    /** The place after a page whose next cursor is given, or is null at the end of the part. */
    public Place after(@Nullable String next) {
      return next == null ? new Place(part + 1, "") : new Place(part, next);
    }
  }

  /**
   * Figures for the caller. Work that was done twice because of a crash may be missing from them.
   *
   * @param handled the records replayed, the entries made by a close, or the items erased
   * @param changed the keys that differ between a rebuild's generations, or the dead letters whose
   *     subject an erase could not tell
   */
  public record Counts(long handled, long changed) {
    public static final Counts NONE = new Counts(0, 0);
  }

  /** An operation at its start. */
  public static Operation begun(
      long id, Kind kind, String target, String build, long now, Settings settings, Phase phase) {
    return new Operation(
        id, kind, target, build, now, settings, phase, Place.START, Counts.NONE, List.of(), "");
  }

  /** The stored name of the generation that a rebuild fills. */
  public String generation() {
    return target + "." + id;
  }

  /** Whether it is a rebuild whose generation is not in use yet. */
  public boolean isFilling() {
    return phase == Phase.REPLAYING || phase == Phase.COMPARING;
  }

  /** This operation at the start of another phase. */
  public Operation in(Phase next) {
    String kept = next == Phase.DONE && kind == Kind.ERASE ? "" : target;
    return new Operation(
        id, kind, kept, build, started, settings, next, Place.START, counts, notes, failure);
  }

  /** This operation further on in its phase. */
  public Operation at(Place next, long handled, long changed) {
    Counts sum = new Counts(counts.handled() + handled, counts.changed() + changed);
    return new Operation(
        id, kind, target, build, started, settings, phase, next, sum, notes, failure);
  }

  /** This operation at the start of its phase, in the hands of another build. */
  public Operation takenOverBy(String other) {
    return new Operation(
        id, kind, target, other, started, settings, phase, Place.START, counts, notes, failure);
  }

  public Operation noting(List<String> more) {
    List<String> all = Stream.concat(notes.stream(), more.stream()).distinct().toList();
    return new Operation(
        id, kind, target, build, started, settings, phase, place, counts, all, failure);
  }

  public Operation failing(String cause) {
    return new Operation(
        id, kind, target, build, started, settings, phase, place, counts, notes, cause);
  }
}
