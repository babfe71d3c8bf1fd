package dev.tine.internal.operate;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.commit.Answer;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.desk.Paused;
import dev.tine.internal.ingest.Discard;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.read.DeadLetter;
import dev.tine.internal.read.DeadLetters;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Erases a page of the dead letters of a subject. It also erases those that have been resolved but
 * are still stored, whoever they are about, and so finishes any that an earlier try began.
 */
record EraseLetters(Desk desk, String subject, Operation operation) {
  private static final int LETTERS_NAMED = 10;

  Operation step(Heads heads) {
    Operation.Place place = operation.place();
    DeadLetters letters = new DeadLetters(desk.ledger(), heads);
    DeadLetters.Page page =
        letters.stored(place.cursor().isEmpty() ? null : Cursor.decode(place.cursor()));
    List<DeadLetter> pending =
        letters.pending(page.letters().stream().map(DeadLetter::id).toList());
    List<DeadLetter> doomed = new ArrayList<>(page.letters());
    doomed.removeAll(pending);
    List<DeadLetter> own = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    int unknown = 0;
    for (DeadLetter letter : pending) {
      Bytes data = letters.data(letter);
      Set<Optional<String>> subjects =
          data == null ? Set.of(Optional.of(subject)) : subjectsOf(letter, data);
      if (subjects.equals(Set.of(Optional.of(subject)))) {
        own.add(letter);
      } else if (subjects.contains(Optional.empty()) || subjects.contains(Optional.of(subject))) {
        unknown++;
        if (String.valueOf(data).contains(subject)
            && operation.notes().size() + notes.size() < LETTERS_NAMED) {
          notes.add(
              "Dead letter %s mentions the subject, but may be about others. Discard it if it should go."
                  .formatted(letter.id()));
        }
      }
    }
    discard(own);
    doomed.addAll(own);
    // A letter's first cell is what leads to its others, so it goes last.
    bury(doomed, keys -> keys.subList(1, keys.size()));
    bury(doomed, keys -> keys.subList(0, 1));
    Cursor next = page.next();
    return operation
        .at(place.after(next == null ? null : next.encode()), own.size(), unknown)
        .noting(notes);
  }

  private void discard(List<DeadLetter> letters) {
    if (letters.isEmpty()) {
      return;
    }
    Discard discard =
        new Discard(desk.session(), letters, lane -> Procedure.requireCurrent(lane, operation));
    if (desk.session().commit(discard) instanceof Answer.Retry<?> retry) {
      throw new Paused(retry.reason());
    }
  }

  private Set<Optional<String>> subjectsOf(DeadLetter letter, Bytes data) {
    return desk.plan().streamNames().contains(letter.stream())
        ? Set.copyOf(desk.plan().stream(letter.stream()).subjectsIn(data.array(), letter.opened()))
        : Set.of(Optional.empty());
  }

  private void bury(List<DeadLetter> letters, UnaryOperator<List<ItemKey>> which) {
    Map<ItemKey, Integer> lanes = new LinkedHashMap<>();
    letters.forEach(
        letter ->
            which
                .apply(letter.keys(desk.addresses()))
                .forEach(key -> lanes.put(key, DeadLetter.laneOf(letter.id()))));
    Places.bury(
        desk, operation, List.copyOf(lanes.keySet()), key -> requireNonNull(lanes.get(key)));
  }
}
