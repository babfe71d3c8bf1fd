package dev.tine.internal.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a reader of a {@link Meter} may see who begins after so many commits and decrees. */
record Views(Meter meter, History history, int commitsBefore, int decreesBefore) {
  /** For a reader who begins now. */
  static Views fromNow(Meter meter, History history) {
    return new Views(meter, history, history.commits().size(), history.decrees().size());
  }

  /** Whoever is told that a day is final must see every commit from before it became so. */
  Views seeingFinal(int days) {
    int commits =
        history.decrees().stream()
            .filter(decree -> Meter.firstOpen(decree.orders().finalBefore()) >= days)
            .findFirst()
            .orElseThrow(() -> new Violation("A day was shown as final before it was."))
            .commitsBefore();
    return new Views(meter, history, Math.max(commits, commitsBefore), decreesBefore);
  }

  /** For each generation that has been in use meanwhile, the totals of every view of it. */
  List<List<long[]>> byGeneration() {
    List<BitSet> choices = choices();
    List<History.Decree> decrees = history.decrees();
    return IntStream.rangeClosed(decreesBefore, decrees.size())
        .filter(
            end ->
                end == decreesBefore
                    || (end > 1
                        && !decrees
                            .get(end - 1)
                            .orders()
                            .live()
                            .equals(decrees.get(end - 2).orders().live())))
        .mapToObj(
            end ->
                choices.stream()
                    .map(shown -> new Accounts(meter, history, shown::get, end).totals())
                    .toList())
        .toList();
  }

  /** Whether an erase of a subject has been at work meanwhile, so that any part of it may show. */
  boolean isBeingErased(int subject) {
    return history.decrees().stream()
        .skip(Math.max(0, decreesBefore - 1))
        .anyMatch(decree -> decree.orders().erasing().equals(Optional.of(Meter.subject(subject))));
  }

  /** The commits that came before, and in each lane any number of the next ones. */
  private List<BitSet> choices() {
    BitSet before = new BitSet();
    before.set(0, commitsBefore);
    List<BitSet> choices = new ArrayList<>(List.of(before));
    for (int lane = 0; lane < Math.max(meter.first().lanes(), meter.second().lanes()); lane++) {
      for (BitSet start : List.copyOf(choices)) {
        BitSet shown = (BitSet) start.clone();
        for (int i = commitsBefore; i < history.commits().size(); i++) {
          History.Commit commit = history.commits().get(i);
          if (commit.lane() == lane
              && (!commit.messages().isEmpty() || commit.task().startsWith(Operator.CANCEL))) {
            shown.set(i);
            choices.add((BitSet) shown.clone());
          }
        }
      }
    }
    return choices;
  }
}
