package dev.tine.internal.read;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Graph;
import dev.tine.internal.flow.Node;
import dev.tine.internal.flow.Run;
import dev.tine.internal.flow.States;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a DRPC function, over a snapshot. */
final class DrpcCall implements States {
  private final Snapshot snapshot;
  private final long now;
  private final RangeBudget budget = new RangeBudget();
  private int tuples;

  DrpcCall(Snapshot snapshot, long now) {
    this.snapshot = snapshot;
    this.now = now;
  }

  /** Runs the function once, and gives each tuple of its reply to {@code out}. */
  void run(Graph graph, Node<String> function, String args, Consumer<@Nullable Object> out) {
    Run.Result result =
        Run.of(
            graph,
            function,
            List.of(Bytes.of(args)),
            this,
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
        badArgs ? Kind.BAD_REQUEST : Kind.FAILED,
        "Function '%s' %s: %s"
            .formatted(
                function.label(),
                badArgs ? "refused its arguments" : "failed",
                Faults.describe(failure)),
        failure);
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public Optional<Instant> finalBefore() {
    return snapshot.finalBefore();
  }

  @Override
  public void tick() {
    // A query holds no lane, so nothing is lost if Lambda's timeout ends it.
  }

  @Override
  public void allowLookups(int count) {
    if (count > Limits.KEYS_PER_QUERY) {
      throw new LimitExceeded(
          "A step of a query may name, group or join at most " + Limits.KEYS_PER_QUERY + " keys.");
    }
  }

  @Override
  public List<List<Value>> shares(StateSpec<?, ?, ?> state, List<String> keys) {
    return snapshot.shares(state, keys, 0, now);
  }

  @Override
  public void range(
      StateSpec<?, ?, ?> state, Range range, BiPredicate<String, List<Value>> visitor) {
    snapshot.range(state, range, now, budget, visitor);
  }
}
