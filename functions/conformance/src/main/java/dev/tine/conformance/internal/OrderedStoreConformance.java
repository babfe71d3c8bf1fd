package dev.tine.conformance.internal;

import static dev.tine.conformance.internal.Items.cell;
import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.Items.key;
import static dev.tine.conformance.internal.Items.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.OrderedStore.Page;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What ranges and exports rely on, on top of what every store must do. */
public abstract class OrderedStoreConformance extends StoreConformance {
  private OrderedStore store;

  @Override
  protected abstract OrderedStore newStore();

  @BeforeEach
  void useInOrder() {
    store = (OrderedStore) store();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 100})
  void aQueryPagesThroughItsBoundsInclusively(int limit) {
    List<Item> cells = cells("p", 12);
    store.put(firstPuts(cells));
    store.put(firstPuts(cells("pp", 12)));
    Function<@Nullable ItemKey, Page> query =
        after -> store.query(Table.STATE, "p", "00002", "00009", after, limit);

    assertThat(all(query)).isEqualTo(cells.subList(2, 10));
    assertThat(query.apply(null).items()).hasSizeLessThanOrEqualTo(limit);
  }

  @Test
  void sortKeysAreInTheOrderOfTheirUtf8Bytes() {
    List<Item> cells =
        List.of("\u0001", "a", "a\u0001b", "a :to #x", "b", "é", "单", "\uFFFD", "🙂").stream()
            .map(sort -> cell(key("p #1 单", sort), 1, "1"))
            .toList();
    store.put(firstPuts(cells));

    // In one page: dynalite, unlike DynamoDB, checks a page's start against the bounds as UTF-16.
    assertThat(store.query(Table.STATE, "p #1 单", "\u0001", "🙂", null, 99).items())
        .isEqualTo(cells);
  }

  @Test
  void aQueryPagesThroughItemsOfTheLargestSize() {
    List<Item> cells = Items.largestCells("p", 5);
    store.put(firstPuts(cells));

    assertThat(keys(all(after -> store.query(Table.STATE, "p", "s", "t", after, 100))))
        .isEqualTo(keys(cells));
  }

  @Test
  void aScanKeepsEachPartitionOfItsPrefixTogetherAndInOrder() {
    List<String> partitions = List.of("in#a", "in#b", "in#c");
    partitions.forEach(partition -> store.put(firstPuts(cells(partition, 4))));
    store.put(firstPuts(cells("out", 9)));

    List<Item> scanned = all(after -> store.scan(Table.STATE, "in#", after, 3));

    assertThat(scanned).hasSize(12);
    partitions.forEach(partition -> assertThat(scanned).containsSequence(cells(partition, 4)));
  }

  @Test
  void aScanGoesOnAfterAKeyThatIsNotStored() {
    List<Item> cells = cells("p", 4);
    store.put(firstPuts(cells));

    assertThat(store.scan(Table.STATE, "p", key("p", "00001x"), 10).items())
        .isEqualTo(cells.subList(2, 4));
  }

  @Test
  void aScanFindsItsFewPartitionsAmongManyOthers() {
    List<Item> wanted =
        IntStream.range(0, 7).mapToObj(i -> cell(key("in#" + i, "s"), 1, "1")).toList();
    store.put(firstPuts(wanted));
    store.put(
        firstPuts(
            IntStream.range(0, 40).mapToObj(i -> cell(key("out#" + i, "s"), 1, "1")).toList()));

    assertThat(all(after -> store.scan(Table.STATE, "in#", after, 2)))
        .containsExactlyInAnyOrderElementsOf(wanted);
  }

  @Test
  void aScanOrAQuerySeesOneTableAlone() {
    Item id = cell(new ItemKey(Table.RECEIPTS, "p", "s"), 1, "1");
    store.put(firstPuts(List.of(id)));

    assertThat(all(after -> store.scan(Table.STATE, "p", after, 5))).isEmpty();
    assertThat(all(after -> store.query(Table.STATE, "p", "a", "z", after, 5))).isEmpty();
  }

  @Test
  void deletedItemsAreNotListedAndDoNotEndTheListingEarly() {
    List<Item> cells = cells("p", 9);
    store.put(firstPuts(cells));
    store.delete(keys(cells.subList(1, 8)));
    store.put(firstPuts(cells.subList(6, 7)));
    List<Item> left = List.of(cells.get(0), cells.get(6), cells.get(8));

    assertThat(all(after -> store.query(Table.STATE, "p", "0", "9", after, 2))).isEqualTo(left);
    assertThat(all(after -> store.scan(Table.STATE, "p", after, 2))).isEqualTo(left);
  }

  /** Reads every page. */
  public static List<Item> all(Function<@Nullable ItemKey, Page> read) {
    List<Item> items = new ArrayList<>();
    ItemKey after = null;
    do {
      Page page = read.apply(after);
      items.addAll(page.items());
      after = page.next();
    } while (after != null);
    return items;
  }
}
