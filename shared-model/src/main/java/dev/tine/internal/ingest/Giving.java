package dev.tine.internal.ingest;

import dev.tine.RetryableException;
import dev.tine.internal.Rule;
import dev.tine.internal.Signal;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.View;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.flow.Input;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.plan.Agenda;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.plan.Timing;
import dev.tine.internal.records.Attempt;
import dev.tine.internal.records.Passed;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Gives what is due in a step that waits, a page to a txid. The txid takes the page off its agenda
 * and runs its results as a batch, so each is given once. A sweep that may be repeating the work of
 * one that died notes its {@link Attempts}, and so finds a result that kills the function.
 */
public final class Giving {
  private static final int PAGE_ITEMS = 10_000;
  private static final int PAGE_BYTES = 4 << 20;
  private static final int HASH_FACTOR = 1_000_003;

  private final Session session;
  private final Outbox outbox;
  private final Timing.Step step;
  private final long deadline;
  private final Optional<Attempts> attempts;
  private int most = PAGE_ITEMS;

  /** The results that have been noted, and may therefore be tried. */
  private Optional<Attempts.Turn> turn = Optional.empty();

  /** The results of the page that was computed last. Another writer may give them at any time. */
  private List<Identity> tried = List.of();

  /** Those of a page that has exhausted the memory, and could not be smaller. */
  private Optional<List<Identity>> exhausting = Optional.empty();

  /** What a txid has done, and the keys of the agenda that it has left to the next. */
  private record Page(Optional<Computation.Result> result, Optional<Span> rest) {}

  /** Ends the computation of a page whose results must be noted first. */
  private static final class Unnoted extends Signal {
    private static final long serialVersionUID = 1L;

    private final transient List<Message> results;

    Unnoted(List<Message> results) {
      super("The results must be noted.", null);
      this.results = results;
    }
  }

  /**
   * Starts on one step.
   *
   * @param deadline the epoch millisecond after which it starts no further page
   * @param mayBeRepeat whether a function may have died on what is due
   */
  public Giving(
      Session session, Outbox outbox, Timing.Step step, long deadline, boolean mayBeRepeat) {
    this.attempts =
        mayBeRepeat
            ? Optional.of(Attempts.onResults(session, step.results().name()))
            : Optional.empty();
    this.session = session;
    this.outbox = outbox;
    this.step = step;
    this.deadline = deadline;
  }

  /** Lets go the records that have waited for what a batch of a stream has put in a table. */
  static void afterBatch(Session session, Outbox outbox, StreamSpec<?> stream) {
    for (Timing.Step step : session.plan().timing().steps()) {
      if (step.waiting().table().filter(one -> one.roots().contains(stream.node())).isPresent()) {
        try {
          Optional<Long> watermark =
              session.database().readAfterCommit(view -> watermarkForBatch(view, step));
          if (watermark.isPresent()) {
            var unused =
                new Giving(session, outbox, step, session.now() + session.millisLeft() / 4, false)
                    .give(watermark.get(), watermark.get() + 1);
          }
        } catch (StoreException | TineException | RetryableException e) {
          // The batch has committed, and must be acknowledged. The sweep reports a lasting cause.
        }
      }
    }
  }

  /** The notes of the tries on a step's results that have not ended. */
  public static List<Attempt> attemptsOn(View view, Timing.Step step) {
    return Attempts.storedOnResults(view.snapshot(), step.results().name(), view.now());
  }

  /** A step's watermark, unless its results are left to the sweep because they kill functions. */
  private static Optional<Long> watermarkForBatch(View view, Timing.Step step) {
    return attemptsOn(view, step).stream().anyMatch(attempt -> attempt.isStuck(view.now()))
        ? Optional.empty()
        : Optional.of(Passed.watermarkIn(view.snapshot().get(Passed.watermarkKey(step.name()))));
  }

  /** Gives what is due after one epoch millisecond and by another, or returns false. */
  public boolean give(long after, long through) {
    boolean all;
    try {
      all = givePages(after, through);
    } catch (RuntimeException e) {
      attempts.ifPresent(Attempts::withdraw);
      throw e;
    }
    attempts.ifPresent(Attempts::withdraw);
    return all;
  }

  private boolean givePages(long after, long through) {
    for (Agenda agenda : step.waiting().agendas()) {
      Optional<Span> rest =
          Optional.of(new Span(Agenda.key(after + 1, ""), Agenda.key(through + 1, "")));
      while (rest.isPresent()) {
        Span span = rest.get();
        Optional<Page> page = commit(agenda, span);
        if (page.isPresent()) {
          rest = page.get().rest();
          page.get().result().ifPresent(this::followUp);
          session.maintain();
        }
        if (rest.isPresent() && session.now() >= deadline) {
          return false;
        }
      }
    }
    return true;
  }

  /** Commits the next page, or else makes it smaller. */
  private Optional<Page> commit(Agenda agenda, Span span) {
    try {
      Page page = noteAndWrite(agenda, span);
      most = Math.min(PAGE_ITEMS, most + most / 4 + 1);
      exhausting = Optional.empty();
      if (page.result().isPresent()) {
        attempts.ifPresent(Attempts::settled);
        turn = Optional.empty();
      }
      return Optional.of(page);
    } catch (Cut cut) {
      most = cut.messages();
    } catch (OutOfMemoryError e) {
      // Nothing bounds what the items' keys hold, or what the steps make of them.
      if (isExhausting()) {
        throw e;
      }
      exhausting = most == 1 ? Optional.of(tried) : Optional.empty();
      most = Cut.into(Batch.PARTS_AFTER_NO_MEMORY, most).messages();
    }
    return Optional.empty();
  }

  private Page noteAndWrite(Agenda agenda, Span span) {
    while (true) {
      try {
        return session.write(work -> page(work, agenda, span)).result();
      } catch (Unnoted unnoted) {
        Attempts.Turn noted = attempts.orElseThrow().begin(unnoted.results);
        turn = Optional.of(noted);
        if (noted.messages().size() < unnoted.results.size()) {
          most = noted.messages().size();
        }
      }
    }
  }

  private boolean isExhausting() {
    return exhausting.equals(Optional.of(tried));
  }

  private static List<Identity> identitiesOf(List<Message> messages) {
    return messages.stream().map(Message::identity).toList();
  }

  private void followUp(Computation.Result result) {
    session.database().countLettersOfResults(result.tally().deadLetters());
    outbox.followUp(result.changed());
    outbox.sinks().followUp(result.sinks());
  }

  /** Takes a span of encoded keys. */
  private Page page(Work work, Agenda agenda, Span span) {
    tried = List.of();
    Generation live = work.layout().live(agenda.state()).orElseThrow();
    List<Agenda.Item> items = new ArrayList<>();
    long[] bytes = {0};
    Span stored = new Span(live.key(span.from()), live.key(span.to()));
    Predicate<Row> taking =
        row -> {
          List<Value> values = row.values();
          items.add(new Agenda.Item(Keys.text(row.key()), values));
          values.forEach(value -> bytes[0] += value.bytes().size());
          return items.size() < most && bytes[0] < PAGE_BYTES;
        };
    if (work.keeps(Rule.PAGE_RESTS_ON_AGENDA)) {
      work.transaction().scan(stored, taking);
    } else {
      var unused = work.transaction().snapshot().scan(stored).take(most).stream().allMatch(taking);
    }
    if (items.isEmpty()) {
      return new Page(Optional.empty(), Optional.empty());
    }
    Desk desk = new Desk(work, agenda.state());
    agenda.take().accept(items, desk);

    Optional<String> from =
        items.stream().map(Agenda.Item::key).filter(key -> !desk.done.contains(key)).findFirst();
    if (from.isEmpty() && (items.size() == most || bytes[0] >= PAGE_BYTES)) {
      from = Optional.of(Keys.next(items.get(items.size() - 1).key()));
    }
    return new Page(desk.run(), from.map(key -> new Span(key, span.to())));
  }

  private final class Desk implements Agenda.Desk {
    private final Work work;
    private final StateSpec<?, ?, ?> agenda;
    private final Set<String> done = new HashSet<>();
    private final List<Message> messages = new ArrayList<>();
    private final List<InputRecord> records = new ArrayList<>();

    Desk(Work work, StateSpec<?, ?, ?> agenda) {
      this.work = work;
      this.agenda = agenda;
    }

    @Override
    public Map<String, List<Value>> read(StateSpec<?, ?, ?> state, Collection<String> keys) {
      return work.keeps(Rule.RESULT_RESTS_ON_ITS_KEY)
          ? byKey(keys, some -> work.get(state, some))
          : peek(state, keys);
    }

    @Override
    public Map<String, List<Value>> peek(StateSpec<?, ?, ?> state, Collection<String> keys) {
      return byKey(keys, some -> work.view().get(state, some));
    }

    @Override
    public void put(StateSpec<?, ?, ?> state, String key, List<Value> values) {
      if (!messages.isEmpty() || work.keeps(Rule.WAITING_IS_FORGOTTEN)) {
        work.put(state, work.layout().live(state).orElseThrow(), key, values);
      }
      if (values.isEmpty() && state.equals(agenda)) {
        done.add(key);
      }
    }

    @Override
    public int room() {
      return most - messages.size();
    }

    @Override
    public void give(Agenda.Result result, int after) {
      int place = HASH_FACTOR * Long.hashCode(result.time()) + 2 * after + result.side();
      int fingerprint = HASH_FACTOR * place + result.key().hashCode();
      Bytes data = new Bytes(result.encode());
      records.add(
          new InputRecord(messages.size(), new Input(data), true, StreamSpec.Facts.NONE, null));
      messages.add(
          new Message(
              new Identity.OfResult(step.name(), result.key(), fingerprint),
              result.time(),
              data,
              Message.Form.OPENED));
    }

    Optional<Computation.Result> run() {
      if (messages.isEmpty()) {
        return Optional.empty();
      }
      tried = identitiesOf(messages);
      Optional<Attempts.Turn> exact =
          turn.filter(one -> identitiesOf(one.messages()).equals(tried));
      // A table's batches may keep changing what is due, so only a search needs an exact note.
      if (attempts.isPresent()
          && exact.isEmpty()
          && (turn.isEmpty() || attemptsOn(work.view(), step).size() > 1)) {
        throw new Unnoted(messages);
      }
      attempts.ifPresent(noted -> noted.settle(work, messages));
      Optional<String> condemned =
          isExhausting() ? Optional.of(Batch.NO_MEMORY) : exact.flatMap(Attempts.Turn::condemned);
      Batch.Context context = new Batch.Context(session, Gate.OPEN, Tally.NONE, 0);
      Piece piece =
          condemned.isPresent()
              ? Piece.open(step.results(), messages, condemned, work.now())
              : new Piece(step.results(), messages, records, false);
      return Optional.of(new Computation(context, piece, work, false).apply());
    }

    private Map<String, List<Value>> byKey(
        Collection<String> keys, Function<List<String>, List<List<Value>>> fetch) {
      List<String> distinct = keys.stream().distinct().toList();
      Iterator<List<Value>> values = fetch.apply(distinct).iterator();
      Map<String, List<Value>> byKey = new LinkedHashMap<>();
      distinct.forEach(key -> byKey.put(key, values.next()));
      return byKey;
    }
  }
}
