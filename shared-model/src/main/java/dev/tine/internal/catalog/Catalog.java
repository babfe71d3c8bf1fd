package dev.tine.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.keys.KeyText;
import dev.tine.internal.log.Doom;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeSet;

/**
 * What every txid must obey. It is one key of the log, which every transaction reads, so a txid
 * that changes it makes all that have not seen it start again.
 *
 * @param closedBefore the windows that end by this epoch millisecond are closed
 * @param issuedBefore a close has issued the entries of those that end by this one
 * @param builds the last few builds that have written to a topology with a history, oldest first
 * @param barred the {@linkplain #bar pairs} of a build and a state that a later build has rebuilt
 * @param erasing the subject that is being erased, or ""
 */
public record Catalog(
    int generations,
    SortedMap<String, StoredState> states,
    SortedMap<String, StoredStream> streams,
    SortedMap<String, StoredTrigger> triggers,
    long closedBefore,
    long issuedBefore,
    List<String> builds,
    List<String> barred,
    String erasing) {
  private static final int FORM = 1;

  public static final Catalog EMPTY =
      new Catalog(
          0,
          Collections.emptySortedMap(),
          Collections.emptySortedMap(),
          Collections.emptySortedMap(),
          Lateness.NO_CLOSE,
          Lateness.NO_CLOSE,
          List.of(),
          List.of(),
          "");

  public static Catalog decode(Value value) {
    ByteReader in = new ByteReader(value.bytes().array());
    in.requireForm(FORM, "The catalog");
    return new Catalog(
        in.count(),
        in.map(StoredState::read),
        in.map(StoredStream::read),
        in.map(StoredTrigger::read),
        in.number(),
        in.number(),
        in.texts(),
        in.texts(),
        in.text());
  }

  Value encode() {
    ByteWriter out = new ByteWriter().number(FORM).number(generations);
    out.map(states, StoredState::write).map(streams, StoredStream::write);
    out.map(triggers, StoredTrigger::write).number(closedBefore).number(issuedBefore);
    return Value.binary(out.texts(builds).texts(barred).text(erasing).toByteArray());
  }

  /** Says that a build must not write a state, since its code is not that of the state's values. */
  public static String bar(String build, String state) {
    return build + " " + state;
  }

  /** Whether such a pair is about a state. */
  public static boolean bars(String pair, String state) {
    return pair.endsWith(bar("", state));
  }

  /**
   * Whether a close has gone past the end of a billed key's retention, and so has issued the last
   * change that the key can have had.
   */
  public boolean hasRetired(StateSpec<?, ?, ?> state, String key) {
    return state.keys().expires(key) <= issuedBefore;
  }

  public StoredState state(String name) {
    return requireNonNull(states.get(name), name);
  }

  public StoredStream stream(String name) {
    return streams.getOrDefault(name, StoredStream.NEW);
  }

  /** The keys of the generations that are left over, and of the subject that is being erased. */
  public List<Doom> dooms() {
    List<Doom> dooms = new ArrayList<>();
    for (StoredState state : states.values()) {
      state
          .leftover()
          .ifPresent(old -> old.spaces().forEach(space -> dooms.add(Doom.of(space, ""))));
    }
    if (erasing.isEmpty()) {
      return dooms;
    }
    String digest = Own.subject(erasing) + "#";
    dooms.add(Doom.of(Own.HISTORY, digest));
    dooms.add(Doom.of(Own.LINES, digest));
    for (StoredState state : states.values()) {
      Generation live = state.live();
      dooms.add(Doom.of(live.replayed(), digest));
      for (String space : new TreeSet<>(List.of(live.space(), live.watched()))) {
        live.subject().flatMap(part -> part.doom(space, "", erasing)).ifPresent(dooms::add);
      }
    }
    triggers.forEach(
        (name, trigger) -> {
          for (SubjectPart part : trigger.subjects()) {
            for (String space : List.of(Own.ENTRIES, Own.ISSUED, Own.UNDELIVERED, Own.UNTESTED)) {
              part.doom(space, KeyText.part(name), erasing).ifPresent(dooms::add);
            }
          }
        });
    return dooms;
  }
}
