package dev.tine.conformance.internal;

import static dev.tine.conformance.internal.Items.cell;
import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.Items.key;
import static dev.tine.conformance.internal.Items.keys;
import static dev.tine.conformance.internal.Items.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.Limits;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.IntentPart;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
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
  void everyKindOfItemComesBackAsItWasPut() {
    Receipt.Position position = new Receipt.Position("9".repeat(129), 2, 1_798_000_000_123L);
    List<Item> items =
        List.of(
            new Cell(
                key("cell", "binary"), 3, 2, Value.binary(noise(9)), 1, Value.binary(noise(0)), 9),
            new Cell(key("cell", "undone"), 3, 2, null, 0, null, Item.NEVER),
            new Head(
                key("head", "0"),
                7,
                5,
                "attempt",
                1_798_000_000_123L,
                "",
                new Head.OpenIntent("attempt", 6, 2, Bytes.EMPTY, true, 0),
                new Head.Totals(Long.MAX_VALUE, 2, 1),
                new Head.Notes(9, List.of(-1, 7)),
                3),
            new IntentPart(key("intent", "0"), new Bytes(noise(1000))),
            new Manifest(
                key("manifest", "0"),
                1,
                Manifest.FIRST_FORMAT,
                4,
                Map.of("s", new Manifest.StateEntry(Map.of("kind", "opaque"), Map.of(1, "long")))),
            new Receipt(
                new ItemKey(Table.RECEIPTS, "shard", "0"),
                2,
                position,
                new Receipt.Position("", 0, 0),
                new Receipt.Owner(0, 1, 2),
                4_000_000_000L));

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
    List<Cell> cells = cells("p", 80);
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
    List<Cell> cells = cells("p", 250);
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
    Receipt receipt = new Receipt(new ItemKey(Table.RECEIPTS, "p", "s"), 1, null, null, null, 0);
    store.put(firstPuts(List.of(receipt)));

    assertThat(store.get(List.of(KEY, receipt.key()))).containsOnlyKeys(receipt.key());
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
          Cell cell = cell(KEY, 1, Integer.toString(i));
          if (store.put(firstPuts(List.of(cell))).isEmpty()) {
            won.add(cell);
          }
        });

    assertThat(won).hasSize(1).containsExactlyElementsOf(store.get(List.of(KEY)).values());
  }

  @Test
  void keysStayApartWhateverTheirTextOrLength() {
    String longest = "单".repeat(Limits.KEY_BYTES / 3);
    List<Cell> cells =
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
    Cell cell = new Cell(KEY, 1, 1, Value.binary(noise(3)), 0, null, expires);

    assertThat(store.put(firstPuts(List.of(cell)))).isEmpty();

    assertThat(store.get(List.of(KEY))).containsEntry(KEY, cell);
  }

  @Test
  void itemsOfTheLargestSizeAreAllReadThoughNoOneReplyHoldsThem() {
    List<Cell> cells = Items.largestCells("p", 5);

    assertThat(store.put(firstPuts(cells))).isEmpty();

    assertThat(store.get(keys(cells)).values()).containsExactlyInAnyOrderElementsOf(cells);
  }
}
