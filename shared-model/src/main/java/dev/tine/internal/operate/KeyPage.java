package dev.tine.internal.operate;

import dev.tine.internal.desk.Desk;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Operation;
import java.util.ArrayList;
import java.util.List;

/** Some of a state's keys, and the place of those after them. */
record KeyPage(List<String> keys, Operation.Place next) {
  static KeyPage of(Desk desk, StateSpec<?, ?, ?> state, Operation.Place place, int most) {
    List<String> keys = new ArrayList<>();
    Cursor next =
        desk.queries()
            .export(
                state,
                place.cursor().isEmpty() ? null : Cursor.decode(place.cursor()),
                (key, value) -> keys.add(key) && keys.size() < most);
    return new KeyPage(keys, place.after(next == null ? null : next.encode()));
  }
}
