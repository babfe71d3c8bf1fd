package dev.tine.internal.sim;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of a process to the outside: its requests that are yet to run, and its reply so far. */
final class Call {
  /** What was asked, to be compared with what is asked when the process is run again. */
  final Object question;

  /** One for each item. They run in any order, and anything may happen between two of them. */
  final List<Runnable> requests = new ArrayList<>();

  final Map<ItemKey, Item> found = new LinkedHashMap<>();
  final List<Store.Put> refused = new ArrayList<>();
  OrderedStore.@Nullable Page page;
  @Nullable Bytes file;
  List<String> names = List.of();
  boolean writes;

  /** Whether it is one that writers race for, so that rivals should come before it often. */
  boolean contested;

  boolean failed;
  boolean ended;

  /** The schedule's clock when the last request had run. */
  long endedAt;

  Call(Object question) {
    this.question = question;
  }
}
