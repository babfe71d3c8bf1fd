package dev.tine.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.tine.Keyed;
import dev.tine.StateReader;
import dev.tine.Window;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps that read a state. */
public final class Lookups {
  private Lookups() {}

  /** Reads the keys of a whole batch at once. */
  public static <T, K, V, R> Node.Operator<R> byKey(
      Node<T> input,
      StateSpec<K, ?, V> state,
      Function<? super T, ? extends K> key,
      BiFunction<? super T, ? super V, ? extends R> result) {
    return (run, out) -> {
      Run.Rows<T> rows = run.new Rows<>();
      List<String> keys = new ArrayList<>();
      run.each(
          input,
          tuple -> {
            keys.add(state.keys().encode(key.apply(tuple)));
            rows.add(tuple);
            run.states().allowLookups(keys.size());
          });
      List<List<Value>> shares = run.states().shares(state, keys);
      rows.replay((tuple, i) -> out.accept(result.apply(tuple, state.result(shares.get(i)))));
    };
  }

  public static <T, K, V, R> Node.Operator<R> byFunction(
      Node<T> input,
      StateSpec<K, ?, V> state,
      BiFunction<StateReader<K, V>, ? super T, ? extends Iterable<? extends R>> query) {
    return (run, out) -> {
      StateReader<K, V> reader = new Reader<>(run, state);
      run.each(input, tuple -> query.apply(reader, tuple).forEach(out));
    };
  }

  private static final class Reader<K, V> implements StateReader<K, V> {
    private final Run run;
    private final StateSpec<K, ?, V> state;
    private int lookups;

    Reader(Run run, StateSpec<K, ?, V> state) {
      this.run = run;
      this.state = state;
    }

    @Override
    public @Nullable V get(K key) {
      List<String> keys = List.of(state.keys().encode(key));
      return run.guarded(
          () -> {
            run.states().allowLookups(++lookups);
            return state.result(run.states().shares(state, keys).get(0));
          });
    }

    @Override
    public List<Keyed<K, V>> range(String... prefix) {
      List<Keyed<K, V>> found = new ArrayList<>();
      visit(prefix, found::add);
      return found;
    }

    @Override
    public List<Keyed<K, V>> top(int n, Comparator<? super V> order, String... prefix) {
      if (n < 0) {
        throw new IllegalArgumentException("Cannot give the top " + n + ".");
      }
      Smallest<Keyed<K, V>> top =
          new Smallest<>(n, (left, right) -> order.compare(right.value(), left.value()));
      visit(prefix, top::add);
      return top.inOrder();
    }

    @Override
    public boolean isFinal(Window window) {
      return run.guarded(() -> run.states().finalBefore())
          .filter(time -> !window.end().isAfter(time))
          .isPresent();
    }

    private void visit(String[] prefix, Consumer<Keyed<K, V>> visitor) {
      String encoded = state.keys().prefix(List.of(prefix));
      BiConsumer<String, List<Value>> decode =
          (key, shares) ->
              visitor.accept(
                  new Keyed<>(state.storedKey(key), requireNonNull(state.result(shares))));
      run.guarded(
          () -> {
            run.states().allowLookups(++lookups);
            run.states().range(state, encoded, decode);
            return encoded;
          });
    }
  }
}
