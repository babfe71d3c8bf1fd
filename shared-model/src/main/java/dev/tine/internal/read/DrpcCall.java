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
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One run of a DRPC function, over a snapshot. */
final class DrpcCall implements States {
  private final Ledger ledger;
  private final Snapshot snapshot;
  private final long now;
  private final RangeBudget budget;
  private final StringJoiner reply = new StringJoiner(",", "[", "]");
  private int tuples;

  DrpcCall(Ledger ledger, Snapshot snapshot, long now) {
    this.ledger = ledger;
    this.snapshot = snapshot;
    this.now = now;
    this.budget = new RangeBudget(ledger.store());
  }

  /** Runs the function once, and returns its reply. */
  String run(Node<String> function, String args) {
    Run.Result result =
        Run.of(ledger.plan().graph(), function, List.of(Bytes.of(args)), this, this::add);
    Throwable failure = result.blamed().isEmpty() ? result.failure() : result.blamed().get(0);
    if (failure == null) {
      return reply.toString();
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

  /** Writes a tuple at once, so that a reply past its limit is refused before it fills the heap. */
  private void add(@Nullable Object tuple) {
    if (++tuples > Limits.RANGE_KEYS_PER_QUERY) {
      throw new TineException(
          Kind.TOO_LARGE, "A reply may hold at most " + Limits.RANGE_KEYS_PER_QUERY + " tuples.");
    }
    try {
      reply.add(Json.write(Json.tuple(tuple)));
    } catch (IllegalArgumentException e) {
      throw new TineException(Kind.FAILED, Faults.describe(e), e);
    }
    Replies.requireRoom(reply.length());
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public void tick() {
    // A query holds no lane, so nothing is lost if Lambda's timeout ends it.
  }

  @Override
  public void allowLookups(int count) {
    if (count > Limits.KEYS_PER_QUERY) {
      throw new TineException(
          Kind.TOO_LARGE,
          "A step of a query may name, group or join at most " + Limits.KEYS_PER_QUERY + " keys.");
    }
  }

  @Override
  public List<List<Value>> shares(StateSpec<?, ?, ?> state, List<String> keys) {
    return snapshot.shares(state, keys, 0, now);
  }

  @Override
  public void range(
      StateSpec<?, ?, ?> state, String prefix, BiConsumer<String, List<Value>> visitor) {
    new Ranges(ledger, snapshot.lanes(), state, now).visitAll(prefix, budget, visitor);
  }
}
