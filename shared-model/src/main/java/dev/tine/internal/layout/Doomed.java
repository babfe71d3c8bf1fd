package dev.tine.internal.layout;

import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The keys of a state that belong to a subject who is being erased. */
public record Doomed(StateSpec<?, ?, ?> state, String subject) {
  static final int PAGE_CELLS = 500;

  boolean test(String key) {
    return state.rules().belongsTo(key, subject);
  }

  /**
   * Lists a page of the cells that pass a test: from one partition if the keys start with their
   * subject, and otherwise from all.
   *
   * @param partitionOf the partition of the keys that have a first part
   */
  OrderedStore.Page list(
      OrderedStore store,
      String partitions,
      UnaryOperator<String> partitionOf,
      @Nullable ItemKey after,
      Predicate<Cell> hasTrace) {
    Optional<String> first = state.rules().firstPartOf(subject);
    OrderedStore.Page page =
        first.isPresent()
            ? store.query(
                Table.STATE,
                partitionOf.apply(first.get()),
                Addresses.FIRST,
                Addresses.LAST,
                after,
                PAGE_CELLS)
            : store.scan(Table.STATE, partitions, after, PAGE_CELLS);
    return new OrderedStore.Page(
        page.items().stream().filter(item -> hasTrace.test((Cell) item)).toList(), page.next());
  }
}
