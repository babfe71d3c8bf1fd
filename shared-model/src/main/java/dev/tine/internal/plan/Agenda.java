package dev.tine.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Value;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A state whose keys start with the epoch millisecond at which they are due, and what is done with
 * them when the watermark gets there.
 */
public record Agenda(StateSpec<?, ?, ?> state, BiConsumer<List<Item>, Desk> take) {
  private static final KeyShape<Long> TIME = KeyShape.of(Long.class);

  /** The encoded key of something that is due at a time. */
  public static String key(long due, String encoded) {
    return TIME.encode(due) + encoded;
  }

  /** A key that is due, and its values. */
  public record Item(String key, List<Value> values) {
    public long due() {
      return TIME.decode(key.substring(0, KeyText.firstLength(key)));
    }

    /** The key without its time. */
    public String rest() {
      return key.substring(KeyText.firstLength(key));
    }
  }

  /**
   * What a step gives for a key. Its bytes are a record of the step's inner stream, and so are what
   * a dead letter keeps.
   *
   * @param time the epoch millisecond that stands for its arrival
   * @param side which of the step's states it is from
   * @param key encoded, without a time
   */
  public record Result(long time, int side, String key, List<Value> values) {
    public static Result decode(byte[] bytes) {
      ByteReader in = new ByteReader(bytes);
      return new Result(
          in.number(), in.count(), in.text(), in.list(one -> requireNonNull(one.value())));
    }

    public byte[] encode() {
      ByteWriter out = new ByteWriter().number(time).number(side).text(key);
      return out.list(values, (value, same) -> out.value(value)).toByteArray();
    }
  }

  /** The txid in which some items are taken. An item stays due until it is removed. */
  public interface Desk {
    /** By key, its values before this txid, which rests on them. */
    Map<String, List<Value>> read(StateSpec<?, ?, ?> state, Collection<String> keys);

    /** Like {@link #read}, for values in which no record can change what matters any more. */
    Map<String, List<Value>> peek(StateSpec<?, ?, ?> state, Collection<String> keys);

    /** Replaces a key's values. With none, it is removed. */
    void put(StateSpec<?, ?, ?> state, String key, List<Value> values);

    /** How many more results it takes. At first it has room for one of each item. */
    int room();

    /**
     * Gives a result.
     *
     * @param after how many more wait behind it under its key, which tells it from those
     */
    void give(Result result, int after);
  }
}
