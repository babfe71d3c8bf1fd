package dev.tine.internal.operate;

import dev.tine.internal.Limits;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.desk.Paused;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.state.StateRules;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Goes through all keys of some triggers' states, a page at a time, and makes the entries due. */
record Emission(Desk desk, Outbox outbox, List<Trigger<?, ?>> triggers) {
  /** Where to go on, and how many entries a page has made. */
  record Page(Operation.Place next, long made) {}

  /** Does the next page. After the last it delivers the entries, and returns nothing. */
  Optional<Page> step(Operation operation, BiPredicate<StateRules, String> wanted) {
    Operation.Place place = operation.place();
    if (place.part() >= triggers.size()) {
      try {
        outbox.deliver();
      } catch (Paused | StoreException e) {
        // The entries are made, and the next sweep delivers them.
      }
      return Optional.empty();
    }
    Trigger<?, ?> trigger = triggers.get(place.part());
    if (desk.ledger().generations(desk.session().heads()).isOutdated(trigger.state())) {
      return Optional.of(new Page(place.after(null), 0));
    }
    KeyPage page = KeyPage.of(desk, trigger.state(), place, Limits.PAGE_KEYS);
    List<String> keys =
        page.keys().stream().filter(key -> wanted.test(trigger.state().rules(), key)).toList();
    return Optional.of(new Page(page.next(), outbox.emit(List.of(trigger), keys)));
  }
}
