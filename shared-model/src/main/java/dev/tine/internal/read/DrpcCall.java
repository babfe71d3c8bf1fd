package dev.tine.internal.read;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.View;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Input;
import dev.tine.internal.flow.Node;
import dev.tine.internal.flow.Run;
import dev.tine.internal.flow.States;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.time.DateTimeException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a DRPC function, as of one txid. */
final class DrpcCall implements States {
  private final View view;
  private final Scope scope;
  private final Loaded loaded;
  private final RangeBudget budget = new RangeBudget();
  private int tuples;

  DrpcCall(View view, Scope scope) {
    this.view = view;
    this.scope = scope;
    this.loaded = new Loaded(view::get);
  }

  /** Runs the function once, and gives each tuple of its reply to {@code out}. */
  void run(Node<String> function, String args, Consumer<@Nullable Object> out) {
    Run.Result result =
        Run.of(
            view.plan().graph(),
            function,
            List.of(new Input(Bytes.of(args))),
            this,
            Optional.empty(),
            tuple -> {
              if (++tuples > Limits.RANGE_KEYS_PER_QUERY) {
                throw new LimitExceeded(
                    "A reply may hold at most " + Limits.RANGE_KEYS_PER_QUERY + " tuples.");
              }
              out.accept(tuple);
            });
    Throwable failure = result.blamed().isEmpty() ? result.failure() : result.blamed().get(0);
    if (failure == null) {
      return;
    }
    if (failure instanceof TineException known) {
      throw known;
    }
    boolean badArgs =
        failure instanceof IllegalArgumentException || failure instanceof DateTimeException;
    throw new TineException(
        badArgs ? TineException.Kind.BAD_REQUEST : TineException.Kind.FAILED,
        "Function '%s' %s: %s"
            .formatted(
                function.label(),
                badArgs ? "refused its arguments" : "failed",
                Faults.describe(failure)),
        failure);
  }

  @Override
  public long closedBefore() {
    return view.catalog().closedBefore();
  }

  @Override
  public void allowLookups(int count) {
    if (count > Limits.KEYS_PER_QUERY) {
      throw new LimitExceeded(
          "A step of a query may name, group or join at most " + Limits.KEYS_PER_QUERY + " keys.");
    }
  }

  @Override
  public void load(StateSpec<?, ?, ?> state, List<String> keys, Reading reading) {
    scope.requireKeys(state, keys);
    loaded.load(state, keys);
  }

  @Override
  public <V> @Nullable V value(StateSpec<?, ?, V> state, String key, Reading reading) {
    return loaded.value(state, key);
  }

  @Override
  public void range(
      StateSpec<?, ?, ?> state, Range range, BiPredicate<String, List<Value>> visitor) {
    view.scan(state, scope.narrow(state, range.keys())).visit(budget.counting(range, visitor));
  }
}
