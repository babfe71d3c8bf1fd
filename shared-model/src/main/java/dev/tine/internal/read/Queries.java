package dev.tine.internal.read;

import dev.tine.RetryableException;
import dev.tine.internal.Host;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Node;
import dev.tine.internal.json.Json;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the query function answers, as JSON text. Each method throws {@link
 * TineException} or {@link StoreException}, and none writes. It is safe for concurrent use.
 */
public final class Queries {
  private final Plan plan;
  private final Ledger ledger;
  private final Host host;
  private volatile Memory memory;

  /** What the last query saw: its lanes, and those that had not moved since the one before. */
  private record Memory(Lanes lanes, BitSet quiet) {}

  public Queries(Plan plan, OrderedStore store, Host host) {
    this.plan = plan;
    this.ledger = new Ledger(plan, store);
    this.host = host;
    this.memory = new Memory(Lanes.none(plan.layout()), new BitSet());
  }

  /** The reply of a DRPC function: a list of tuples. */
  public String drpc(String function, String args) {
    Node<String> root = plan.function(function);
    return answer(
        snapshot -> {
          long now = host.now();
          return snapshot.consistently(() -> new DrpcCall(ledger, snapshot, now).run(root, args));
        });
  }

  /** The values of named keys. A key of several parts is spelled as a JSON array. */
  public String keys(String state, List<String> named) {
    StateSpec<?, ?, ?> spec = plan.state(state);
    requireFewKeys(named.size());
    List<String> keys = named.stream().distinct().toList();
    return answer(
        snapshot -> {
          List<String> encoded = keys.stream().map(key -> parse(spec, key)).toList();
          List<?> values = values(snapshot, spec, encoded);
          Map<String, @Nullable Object> reply = new LinkedHashMap<>();
          for (int i = 0; i < keys.size(); i++) {
            reply.put(keys.get(i), values.get(i));
          }
          return Json.write(reply);
        });
  }

  /** The values of encoded keys, as of the same whole txids; null where a key has none. */
  public <R> List<@Nullable R> values(StateSpec<?, ?, R> state, List<String> encodedKeys) {
    return view(snapshot -> values(snapshot, state, encodedKeys));
  }

  /** A page of the keys with a prefix whose next part is from {@code from} and under {@code to}. */
  public String range(
      String state,
      List<String> prefix,
      @Nullable String from,
      @Nullable String to,
      @Nullable String cursor) {
    StateSpec<?, ?, ?> spec = plan.state(state);
    return answer(s -> new Pages(ranges(s, spec)).range(prefix, from, to, cursor(cursor)));
  }

  /** A page of all keys, in no particular order. */
  public String export(String state, @Nullable String cursor) {
    StateSpec<?, ?, ?> spec = plan.state(state);
    return answer(snapshot -> new Pages(ranges(snapshot, spec)).export(cursor(cursor)));
  }

  /** A key's cells in every lane, committed or not. */
  public String cells(String state, String key) {
    StateSpec<?, ?, ?> spec = plan.state(state);
    return answer(snapshot -> new Inspection(ranges(snapshot, spec)).of(parse(spec, key)));
  }

  public String status() {
    return answer(snapshot -> new Status(ledger, snapshot.lanes(), host.now()).toJson());
  }

  public String topology() {
    return Json.write(plan.describe());
  }

  /** A page of the pending dead letters. */
  public String deadLetters(@Nullable String cursor) {
    return answer(snapshot -> new DeadLetters(ledger, snapshot.lanes()).page(cursor(cursor)));
  }

  /** A pending dead letter, with its original bytes from an offset on. */
  public String deadLetter(String id, int offset) {
    return answer(snapshot -> new DeadLetters(ledger, snapshot.lanes()).show(id, offset));
  }

  private static void requireFewKeys(int count) {
    if (count > Limits.KEYS_PER_QUERY) {
      throw new TineException(
          Kind.TOO_LARGE, "A query may name at most " + Limits.KEYS_PER_QUERY + " keys.");
    }
  }

  private <R> List<@Nullable R> values(
      Snapshot snapshot, StateSpec<?, ?, R> state, List<String> keys) {
    long now = host.now();
    List<@Nullable R> values = new ArrayList<>();
    for (List<Value> shares : snapshot.consistently(() -> snapshot.shares(state, keys, 0, now))) {
      values.add(state.result(shares));
    }
    return values;
  }

  private Ranges ranges(Snapshot snapshot, StateSpec<?, ?, ?> state) {
    return new Ranges(ledger, snapshot.lanes(), state, host.now());
  }

  private String answer(Function<Snapshot, String> query) {
    try {
      return Replies.bounded(view(query));
    } catch (IllegalArgumentException e) {
      throw new TineException(Kind.BAD_REQUEST, Faults.describe(e), e);
    } catch (RetryableException e) {
      throw new TineException(Kind.UNAVAILABLE, Faults.describe(e), e);
    }
  }

  private <T> T view(Function<Snapshot, T> query) {
    Memory before = memory;
    Snapshot snapshot = new Snapshot(ledger, before.lanes(), before.quiet());
    T result = query.apply(snapshot);
    Lanes lanes = snapshot.latest();
    BitSet quiet = new BitSet();
    for (int lane = 0; lane < lanes.count(); lane++) {
      quiet.set(lane, lanes.committed(lane) == before.lanes().committed(lane));
    }
    memory = new Memory(lanes, quiet);
    return result;
  }

  private static @Nullable Cursor cursor(@Nullable String text) {
    return text == null || text.isEmpty() ? null : Cursor.decode(text);
  }

  private static String parse(StateSpec<?, ?, ?> state, String key) {
    List<String> names = state.keys().partNames();
    if (names.size() == 1) {
      return state.keys().prefix(List.of(key));
    }
    List<String> texts = key.stripLeading().startsWith("[") ? Json.texts(key) : List.of();
    if (texts.size() != names.size()) {
      throw new IllegalArgumentException(
          "A key of state '%s' is a JSON array of its parts: %s."
              .formatted(state.name(), Json.write(names)));
    }
    return state.keys().prefix(texts);
  }
}
