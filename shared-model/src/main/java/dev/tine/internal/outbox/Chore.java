package dev.tine.internal.outbox;

import dev.tine.internal.commit.Change;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Work that a txid leaves for later. It is a cell of that txid, so it exists exactly if the txid
 * has committed, and it is deleted once it has been done. Doing it twice does no harm.
 */
public sealed interface Chore {
  int FORM = 1;

  Value encode();

  /**
   * Keys whose totals have changed, and which are to be tested.
   *
   * @param triggers the names of the conditions that the txid's deploy has on the state
   * @param made an epoch millisecond
   */
  record Test(String state, List<String> triggers, List<String> keys, long made) implements Chore {
    static final String LETTER = "t";

    /** So many of the longest keys fit a cell. */
    private static final int MOST_KEYS = 150;

    /** [chore-in-txid] The chores of a txid that has touched these keys of each state. */
    public static List<Change> cells(
        Plan plan, Function<String, List<String>> touched, Receipt.Owner owner, long now) {
      List<Change> cells = new ArrayList<>();
      for (StateSpec<?, ?, ?> state : plan.states()) {
        List<String> triggers =
            plan.conditionsOn(state.name()).stream().map(Trigger::name).toList();
        List<String> keys = triggers.isEmpty() ? List.of() : touched.apply(state.name());
        for (int from = 0; from < keys.size(); from += MOST_KEYS) {
          List<String> some = keys.subList(from, Math.min(keys.size(), from + MOST_KEYS));
          cells.add(
              cell(
                  plan.addresses(),
                  LETTER,
                  owner,
                  cells.size(),
                  new Test(state.name(), triggers, some, now)));
        }
      }
      return cells;
    }

    /** This chore without some keys. */
    public Test without(Predicate<String> erased) {
      return new Test(state, triggers, keys.stream().filter(erased.negate()).toList(), made);
    }

    @Override
    public Value encode() {
      ByteWriter out = new ByteWriter().number(FORM).text(state).texts(triggers).texts(keys);
      return Value.binary(out.number(made).toByteArray());
    }
  }

  /** Entries that are to be delivered. */
  record Send(List<String> ids) implements Chore {
    static final String LETTER = "s";

    Change cell(Addresses addresses, Receipt.Owner owner) {
      return Chore.cell(addresses, LETTER, owner, 0, this);
    }

    @Override
    public Value encode() {
      return Value.binary(new ByteWriter().number(FORM).texts(ids).toByteArray());
    }
  }

  static Chore decode(ItemKey cell, Value value) {
    ByteReader in = new ByteReader(value.bytes().array());
    in.requireForm(FORM, "A chore of the outbox");
    return cell.sort().startsWith(Send.LETTER)
        ? new Send(in.texts())
        : new Test(in.text(), in.texts(), in.texts(), in.number());
  }

  /** What the sort keys of a txid's chores of one kind start with. */
  static String prefix(String letter, long txid) {
    return letter + HexFormat.of().toHexDigits(txid);
  }

  /** Only one attempt has a lane's epoch, so no cell has this key before. */
  private static Change cell(
      Addresses addresses, String letter, Receipt.Owner owner, int number, Chore chore) {
    String stem = prefix(letter, owner.txid()) + "-" + owner.epoch() + "-" + number + "-";
    ItemKey key = new CellAddress(addresses.chores(owner.lane()), stem).in(owner.lane());
    return new Change(Cell.absent(key), Guarantee.OPAQUE, chore.encode(), Item.NEVER);
  }
}
