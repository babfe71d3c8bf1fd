package dev.tine.internal.plan;

import dev.tine.Keyed;
import dev.tine.internal.state.StateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A rule by which the keys of a state give entries in the outbox.
 *
 * @param name the name of its entries
 * @param condition what a key's total must meet; empty if it is the close of the key's window
 */
public record Trigger<K, R>(
    String name, StateSpec<K, ?, R> state, Optional<Condition<K, R>> condition) {
  /** A test of totals, which may look into other states. */
  public interface Condition<K, R> {
    /** For each key with its total, whether it meets the condition. */
    List<Boolean> test(List<Keyed<K, R>> totals, Totals states);
  }

  /** Reads committed totals. */
  public interface Totals {
    /** For each encoded key, its total over all lanes, or null if it has none. */
    <V> List<@Nullable V> of(StateSpec<?, ?, V> state, List<String> keys);
  }

  /** A condition on a key and its total. */
  public static <K, R> Condition<K, R> plain(BiPredicate<? super K, ? super R> test) {
    return (totals, states) ->
        totals.stream().map(total -> test.test(total.key(), total.value())).toList();
  }

  /**
   * A condition on a total and a value of another state. It is not met if there is no such value.
   */
  public static <K, R, L, W> Condition<K, R> against(
      StateSpec<L, ?, W> other,
      Function<? super K, ? extends L> key,
      BiPredicate<? super R, ? super W> test) {
    return (totals, states) -> {
      List<@Nullable W> values =
          states.of(
              other,
              totals.stream().map(total -> other.keys().encode(key.apply(total.key()))).toList());
      List<Boolean> met = new ArrayList<>();
      for (Keyed<K, R> total : totals) {
        W value = values.get(met.size());
        met.add(value != null && test.test(total.value(), value));
      }
      return met;
    };
  }
}
