package dev.tine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tine.RetryableException;
import dev.tine.internal.Host;
import dev.tine.internal.LimitExceeded;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Node;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.layout.Listing;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Stores;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that can be asked of a topology's stored data. Keys are encoded. Each method throws {@link
 * TineException} or {@link StoreException}, and none writes. It is safe for concurrent use.
 */
public final class Queries {
  private static final int TRIES = 3;

  private final Plan plan;
  private final Ledger ledger;
  private final Layouts layouts;
  private final Host host;
  private final Optional<String> subject;
  private volatile Memory memory;

  /**
   * The heads that the last query saw, and the lanes that had not moved since the query before it.
   */
  private record Memory(Heads heads, BitSet quiet) {}

  /** Takes the keys of a page with their values. */
  public interface Rows<R> {
    /** Takes one, and returns whether the page has room for another. */
    boolean add(String key, R value);

    /** Is told, before the first key, by which epoch millisecond the page's windows are final. */
    default void begin(long finalBefore) {}
  }

  /**
   * The keys with a prefix whose next part is from {@code from} and under {@code to}. Parts are as
   * people write them, and a null bound is no bound.
   *
   * @param window the name of the one window that they are in, or null for any
   */
  public record Range(
      List<String> prefix, @Nullable String from, @Nullable String to, @Nullable String window) {}

  public Queries(Plan plan, Stores stores, Host host) {
    this(new Ledger(plan, stores), new Layouts(plan.addresses(), stores), host);
  }

  public Queries(Ledger ledger, Layouts layouts, Host host) {
    this(ledger, layouts, host, Optional.empty());
  }

  private Queries(Ledger ledger, Layouts layouts, Host host, Optional<String> subject) {
    this.plan = ledger.plan();
    this.ledger = ledger;
    this.layouts = layouts;
    this.subject = subject;
    this.host = host;
    this.memory = new Memory(Heads.none(plan.addresses()), new BitSet());
  }

  /** Queries that read only one subject's keys of the states, and refuse to read any other. */
  public Queries heldTo(String only) {
    Queries held = new Queries(ledger, layouts, host, Optional.of(only));
    held.memory = memory;
    return held;
  }

  public Plan plan() {
    return plan;
  }

  /**
   * Calls a DRPC function, and returns the consumer that took the tuples of its reply. If commits
   * overtake the call it starts again, with a new consumer from {@code replies}.
   */
  public <C extends Consumer<@Nullable Object>> C drpc(
      String function, String args, Supplier<C> replies) {
    Node<String> root = plan.function(function);
    return view(
        snapshot -> {
          long now = host.now();
          return snapshot.consistently(
              () -> {
                C reply = replies.get();
                new DrpcCall(snapshot, now).run(plan.graph(), root, args, reply);
                return reply;
              });
        });
  }

  /** The values of keys, as of the same whole txids. A key that has none gets null. */
  public <R> List<@Nullable R> values(StateSpec<?, ?, R> state, List<String> keys) {
    return view(
        snapshot -> {
          long now = host.now();
          List<@Nullable R> values = new ArrayList<>();
          for (List<Value> shares :
              snapshot.consistently(() -> snapshot.shares(state, keys, 0, now))) {
            values.add(state.result(shares));
          }
          return values;
        });
  }

  /**
   * Gives a page of a range in order, and returns the cursor of the next page, or null after the
   * last.
   */
  public <R> @Nullable Cursor range(
      StateSpec<?, ?, R> state, Range range, @Nullable Cursor cursor, Rows<R> rows) {
    return page(
        state,
        cursor,
        rows,
        (snapshot, page, from) -> page.range(snapshot, host.now(), range, from));
  }

  /** Like {@link #range}, for all keys and in no particular order. */
  public <R> @Nullable Cursor export(
      StateSpec<?, ?, R> state, @Nullable Cursor cursor, Rows<R> rows) {
    return page(
        state,
        cursor,
        rows,
        (snapshot, page, from) ->
            snapshot.layout(state).export(snapshot.listing(state, host.now()), from, page));
  }

  /** Runs any reading on whole txids. It may run more than once. */
  public <T> T read(Function<Snapshot, T> reading) {
    return view(snapshot -> snapshot.consistently(() -> reading.apply(snapshot)));
  }

  /** A page of a subject's applied records, roughly in the order of their times. */
  public Events.Page events(Events.Filter filter, @Nullable Cursor cursor) {
    return view(snapshot -> new Events(ledger, snapshot.heads(), host.now()).page(filter, cursor));
  }

  /** A page of the outbox, in no particular order. */
  public OutboxEntries.Page outbox(@Nullable Cursor cursor) {
    return view(snapshot -> new OutboxEntries(ledger, snapshot.heads()).page(cursor));
  }

  /** A key's cells in every lane, committed or not. */
  public <R> Inspection<R> inspect(StateSpec<?, ?, R> state, String key) {
    return view(
        snapshot -> {
          Listing listing = new Listing(ledger.store(), snapshot.heads(), host.now());
          List<Value> committed =
              snapshot
                  .consistently(() -> snapshot.shares(state, List.of(key), 0, listing.now()))
                  .get(0);
          return Inspection.of(
              state, committed, snapshot.layout(state).inspect(listing, key), snapshot.heads());
        });
  }

  public Status status() {
    return view(snapshot -> new StatusReader(ledger, snapshot.heads(), host.now()).read());
  }

  /** A page of the pending dead letters. */
  public DeadLetters.Page deadLetters(@Nullable Cursor cursor) {
    return view(snapshot -> new DeadLetters(ledger, snapshot.heads()).page(cursor));
  }

  /** A pending dead letter, with its original bytes. */
  public DeadLetters.Whole deadLetter(String id) {
    return view(snapshot -> new DeadLetters(ledger, snapshot.heads()).whole(id));
  }

  private interface Pager<R> {
    @Nullable Cursor read(Snapshot snapshot, Page<R> page, @Nullable Cursor from);
  }

  /** A cursor belongs to one generation, so the pages of a list are never a mixture of two. */
  private <R> @Nullable Cursor page(
      StateSpec<?, ?, R> state, @Nullable Cursor cursor, Rows<R> rows, Pager<R> pager) {
    return view(
            1,
            snapshot -> {
              String generation = snapshot.live(state).name();
              rows.begin(snapshot.heads().orders().finalBefore());
              Cursor from = cursor == null ? null : cursor.outOf(state.declaredName(), generation);
              return Optional.ofNullable(pager.read(snapshot, new Page<>(state, rows), from))
                  .map(next -> next.in(state.declaredName(), generation));
            })
        .orElse(null);
  }

  private <T> T view(Function<Snapshot, T> query) {
    return view(TRIES, query);
  }

  private <T> T view(int tries, Function<Snapshot, T> query) {
    for (int left = tries; left > 0; left--) {
      Snapshot snapshot = new Snapshot(ledger, layouts, memory.heads(), memory.quiet());
      snapshot.holdTo(subject);
      try {
        T result = ask(snapshot, query);
        if (!snapshot.isOutlived()) {
          return result;
        }
      } catch (TineException e) {
        if (!snapshot.isOutlived()) {
          throw e;
        }
      }
    }
    throw new TineException(Kind.UNAVAILABLE, "A state was rebuilt while it was read. Try again.");
  }

  private <T> T ask(Snapshot snapshot, Function<Snapshot, T> query) {
    Heads before = snapshot.latest();
    T result;
    try {
      result = query.apply(snapshot);
    } catch (IllegalArgumentException e) {
      throw new TineException(Kind.BAD_REQUEST, Faults.describe(e), e);
    } catch (LimitExceeded e) {
      throw new TineException(Kind.TOO_LARGE, requireNonNull(e.getMessage()), e);
    } catch (RetryableException e) {
      throw new TineException(Kind.UNAVAILABLE, Faults.describe(e), e);
    }
    Heads heads = snapshot.latest();
    BitSet quiet = new BitSet();
    for (int lane = 0; lane < heads.count(); lane++) {
      quiet.set(lane, heads.committed(lane) == before.committed(lane));
    }
    memory = new Memory(heads, quiet);
    return result;
  }
}
