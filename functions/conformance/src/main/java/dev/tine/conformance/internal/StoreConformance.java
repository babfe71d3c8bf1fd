package dev.tine.conformance.internal;

import static dev.tine.conformance.internal.Items.cell;
import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.Items.key;
import static dev.tine.conformance.internal.Items.keys;
import static dev.tine.conformance.internal.Items.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.Limits;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the protocol relies on, asked of every store alike. */
public abstract class StoreConformance {
  private static final ItemKey KEY = key("p", "s");

  private Store store;

  /** Returns a store that has no items. */
  protected abstract Store newStore();

  @BeforeEach
  void startEmpty() {
    store = newStore();
  }

  /** The store of the test that is running. */
  protected final Store store() {
    return store;
  }

  @Test
  void everyKindOfAttributeComesBackAsItWasPut() {
    List<Item> items =
        List.of(
            new Item(key("p", "bare"), Long.MAX_VALUE, new Attributes()),
            new Item(key("p", "empty"), 3, new Attributes(Map.of("val", Bytes.EMPTY))),
            new Item(
                new ItemKey(Table.RECEIPTS, "p", "all"),
                2,
                new Attributes()
                    .with("bytes", new Bytes(noise(1000)))
                    .with("number", Long.MAX_VALUE)
                    .with("text", "单 🙂")
                    .with(Table.EXPIRES, 4_000_000_000L)));

    assertThat(store.put(firstPuts(items))).isEmpty();

    assertThat(store.get(keys(items)).values()).containsExactlyInAnyOrderElementsOf(items);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0",
        "-9223372036854775808",
        "1000000000000000000000000000000",
        "0.000000000000000000000000000001",
        "1234567890123456789.1234567890123456789"
      })
  void numbersStayExact(String number) {
    store.put(firstPuts(List.of(cell(KEY, 1, number))));

    assertThat(store.get(List.of(KEY))).containsEntry(KEY, cell(KEY, 1, number));
  }

  @Test
  void aPutLandsOnlyOnTheVersionThatItExpects() {
    Put onNothing = new Put(cell(KEY, 2, "9"), 1);
    assertThat(store.put(List.of(onNothing))).containsExactly(onNothing);

    Put first = new Put(cell(KEY, 1, "1"), Put.ABSENT);
    assertThat(store.put(List.of(first))).isEmpty();
    assertThat(store.put(List.of(first))).containsExactly(first);

    Put second = new Put(cell(KEY, 5, "2"), 1);
    assertThat(store.put(List.of(second))).isEmpty();
    Put stale = new Put(cell(KEY, 6, "3"), 1);
    assertThat(store.put(List.of(stale))).containsExactly(stale);

    assertThat(store.get(List.of(KEY))).containsEntry(KEY, second.item());
  }

  @Test
  void aRefusedPutDoesNotHoldBackTheOthersOfItsCall() {
    List<Item> cells = cells("p", 80);
    store.put(firstPuts(cells.subList(10, 13)));

    assertThat(store.put(firstPuts(cells))).isEqualTo(firstPuts(cells.subList(10, 13)));
    assertThat(store.get(keys(cells))).hasSize(80);
  }

  @Test
  void oneOfManyRacingPutsWins() {
    store.put(firstPuts(List.of(cell(KEY, 1, "0"))));

    List<Put> won = Collections.synchronizedList(new ArrayList<>());
    Together.run(
        16,
        i -> {
          Put put = new Put(cell(KEY, 2, Integer.toString(i)), 1);
          if (store.put(List.of(put)).isEmpty()) {
            won.add(put);
          }
        });

    assertThat(won).hasSize(1);
    assertThat(store.get(List.of(KEY))).containsEntry(KEY, won.get(0).item());
  }

  @Test
  void aReadTakesAnyNumberOfKeysWithRepeatsAndGaps() {
    List<Item> cells = cells("p", 250);
    store.put(firstPuts(cells.subList(0, 201)));
    List<ItemKey> twice = new ArrayList<>(keys(cells));
    twice.addAll(3, keys(cells));

    assertThat(store.get(twice).values())
        .containsExactlyInAnyOrderElementsOf(cells.subList(0, 201));
  }

  @Test
  void callsWithNothingToDoSucceed() {
    store.delete(List.of());

    assertThat(store.get(List.of())).isEmpty();
    assertThat(store.put(List.of())).isEmpty();
  }

  @Test
  void theTwoTablesAreApart() {
    Item id = cell(new ItemKey(Table.RECEIPTS, "p", "s"), 1, "1");
    store.put(firstPuts(List.of(id)));

    assertThat(store.get(List.of(KEY, id.key()))).containsOnlyKeys(id.key());
  }

  @Test
  void aDeletedItemIsAbsentAgain() {
    List<Put> put = firstPuts(List.of(cell(KEY, 1, "1")));
    store.put(put);

    store.delete(List.of(KEY, KEY, key("never", "there")));

    assertThat(store.get(List.of(KEY))).isEmpty();
    assertThat(store.put(put)).isEmpty();
  }

  @Test
  void oneOfManyRacingFirstPutsWins() {
    List<Item> won = Collections.synchronizedList(new ArrayList<>());
    Together.run(
        16,
        i -> {
          Item cell = cell(KEY, 1, Integer.toString(i));
          if (store.put(firstPuts(List.of(cell))).isEmpty()) {
            won.add(cell);
          }
        });

    assertThat(won).hasSize(1).containsExactlyElementsOf(store.get(List.of(KEY)).values());
  }

  @Test
  void keysStayApartWhateverTheirTextOrLength() {
    String longest = "单".repeat(Limits.KEY_BYTES / 3);
    List<Item> cells =
        Stream.of(
                key("a b", "c"),
                key("a", "b c"),
                key("ab", "c"),
                key("a", "bc"),
                key("A", "bc"),
                key("a\r\nflush_all\r\n", "'; --"),
                key(longest + "1", longest),
                key(longest + "2", longest),
                key(longest, longest + "1"))
            .map(key -> cell(key, 1, Integer.toString(key.hashCode())))
            .toList();

    assertThat(store.put(firstPuts(cells))).isEmpty();

    assertThat(store.get(keys(cells)).values()).containsExactlyInAnyOrderElementsOf(cells);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 29, 30, 31, 400, 36_500})
  void anItemThatExpiresInSomeDaysIsStillThere(int days) {
    long expires = Instant.now().plus(Duration.ofDays(days)).getEpochSecond();
    Item cell = new Item(KEY, 1, new Attributes().with(Table.EXPIRES, expires));

    assertThat(store.put(firstPuts(List.of(cell)))).isEmpty();

    assertThat(store.get(List.of(KEY))).containsEntry(KEY, cell);
  }

  @Test
  void itemsOfTheLargestSizeAreAllReadThoughNoOneReplyHoldsThem() {
    List<Item> cells = Items.largestCells("p", 5);

    assertThat(store.put(firstPuts(cells))).isEmpty();

    assertThat(store.get(keys(cells)).values()).containsExactlyInAnyOrderElementsOf(cells);
  }
}
