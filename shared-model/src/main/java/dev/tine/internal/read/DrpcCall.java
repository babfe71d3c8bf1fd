package dev.tine.internal.read;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Node;
import dev.tine.internal.flow.Run;
import dev.tine.internal.flow.States;
import dev.tine.internal.json.Json;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One call of a DRPC function, over a snapshot. */
record DrpcCall(Ledger ledger, Snapshot snapshot, long now) implements States {
  /** Runs the function once, and returns its tuples. */
  List<List<@Nullable Object>> run(Node<String> function, String args) {
    List<List<@Nullable Object>> tuples = new ArrayList<>();
    Run.Result result =
        Run.of(
            ledger.plan().graph(),
            function,
            List.of(Bytes.of(args)),
            this,
            tuple -> {
              if (tuples.size() == Limits.RANGE_KEYS_PER_QUERY) {
                throw new TineException(
                    Kind.TOO_LARGE, "A reply may hold at most " + tuples.size() + " tuples.");
              }
              tuples.add(Json.tuple(tuple));
            });
    Throwable failure = result.blamed().isEmpty() ? result.failure() : result.blamed().get(0);
    if (failure == null) {
      return tuples;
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
  public void tick() {
    // A query holds no lane, so nothing is lost if Lambda's timeout ends it.
  }

  @Override
  public void allowLookups(int count) {
    Queries.requireFewKeys(count);
  }

  @Override
  public List<List<Value>> shares(StateSpec<?, ?, ?> state, List<String> keys) {
    return snapshot.shares(state, keys, 0, now);
  }

  @Override
  public void range(
      StateSpec<?, ?, ?> state, String prefix, BiConsumer<String, List<Value>> visitor) {
    new Ranges(ledger, snapshot.lanes(), state, now).visitAll(prefix, visitor);
  }
}
