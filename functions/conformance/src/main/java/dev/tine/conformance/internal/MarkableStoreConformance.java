package dev.tine.conformance.internal;

import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.Items.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.MarkableStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What the engine relies on to notice that a store has lost a state. */
public abstract class MarkableStoreConformance {
  private static final String STATE = "shop/orders";
  private static final List<Item> CELLS = cells("p", 20);

  /** Returns the store under test, which may hold the items of other marks. */
  protected abstract MarkableStore store();

  /** Makes a server lose all that it holds, as an operator's mistake would. */
  protected abstract void loseItems();

  /** Marks a store with a new token, and returns the view of that mark. */
  public static Store newlyMarked(MarkableStore store) {
    String token = UUID.randomUUID().toString();
    store.mark(STATE, token);
    return store.guarded(STATE, token);
  }

  /** Asserts that a call stops with a conflict, whose message has these words. */
  public static void assertStops(Runnable call, String... words) {
    assertThatExceptionOfType(TineException.class)
        .isThrownBy(call::run)
        .satisfies(e -> assertThat(e.kind()).isEqualTo(TineException.Kind.CONFLICT))
        .withMessageContainingAll(words);
  }

  @Test
  void eachMarkHasItemsOfItsOwn() {
    Store first = newlyMarked(store());
    first.put(firstPuts(CELLS));

    Store second = newlyMarked(store());

    assertThat(second.get(keys(CELLS))).isEmpty();
    assertThat(first.get(keys(CELLS))).hasSameSizeAs(CELLS);
  }

  @Test
  void aViewIsOrderedIfItsStoreIs() {
    assertThat(newlyMarked(store()) instanceof OrderedStore)
        .isEqualTo(store() instanceof OrderedStore);
  }

  @Test
  void aStoreThatWasNeverMarkedDoesNotReadAsEmpty() {
    Store view = store().guarded(STATE, "a token of another store");

    assertStops(() -> view.get(keys(CELLS)), STATE);
  }

  @Test
  void afterALossEveryCallStopsEvenOnceItemsAreWrittenAgain() {
    Store view = newlyMarked(store());
    view.put(firstPuts(CELLS));

    loseItems();

    assertStops(() -> view.get(keys(CELLS)), STATE, "lost");
    assertStops(() -> view.put(firstPuts(CELLS)), STATE, "lost");
    newlyMarked(store());
    assertStops(() -> view.get(keys(CELLS)), STATE, "lost");
    if (view instanceof OrderedStore ordered) {
      assertStops(() -> ordered.query(Table.STATE, "p", "0", "9", null, 5), STATE, "lost");
      assertStops(() -> ordered.scan(Table.STATE, "p", null, 5), STATE, "lost");
    }
  }
}
