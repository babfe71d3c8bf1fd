package dev.tine;

import dev.tine.internal.http.RouteSyntax;
import dev.tine.internal.keys.Arguments;
import dev.tine.internal.keys.Changeover;
import dev.tine.internal.plan.Basis;
import dev.tine.internal.plan.Blueprint;
import dev.tine.internal.plan.FailureLimit;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.RouteSpec;
import dev.tine.internal.plan.StatementSpec;
import dev.tine.internal.plan.Trigger;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A job: streams that keep states up to date, and DRPC functions that read them.
 *
 * <pre>{@code
 * Topology topology = new Topology("wordcount");
 * State<String, Long> counts = topology.newStream("sentences", text())
 *     .each(WordCount::split)
 *     .groupBy(word -> word)
 *     .persistentAggregate("counts", count());
 * topology.newDrpcStream("words").each(WordCount::split).stateQuery(counts).filterNull().aggregate(sum());
 * }</pre>
 *
 * <p>A declaration that could never work throws {@link IllegalArgumentException} or {@link
 * IllegalStateException} at once, with the reason. Names are 1 to 64 ASCII letters, digits, hyphens
 * and underscores. Stored data is found by the names of the topology, its streams and its states,
 * so a stream or a state that is renamed declares {@code renamedFrom}.
 */
public final class Topology extends Blueprint {
  /** Starts an empty topology. */
  public Topology(String name) {
    super(new Plan(name));
  }

  /** Declares a stream of records from HTTP or any source that the deployment binds. */
  public <T> Source<T> newStream(String name, Decoder<T> decoder) {
    return new Source<>(plan(), plan().addStream(name, decoder));
  }

  /**
   * Says that a stream of earlier deploys is gone on purpose, and was not renamed. It is needed for
   * one deploy, which would otherwise be refused for leaving the stream's ids or history behind. A
   * state that it has fed keeps its records, and so cannot be rebuilt until it is declared again.
   */
  public Topology dropStream(String name) {
    plan().names().dropStream(name);
    return this;
  }

  /**
   * Says that a billed state of earlier deploys is gone on purpose, so that closes go on without
   * it. What it has not issued is not billed. It is needed for one deploy.
   */
  public Topology dropState(String name) {
    plan().names().dropState(name);
    return this;
  }

  /**
   * Has the sweep delete the states of earlier deploys that this one lacks, if their names pass a
   * test. One that is declared again is then a new state. A state stays while a close needs it, if
   * it is bound to another store, or if the histories lack any record that it may have counted.
   *
   * <pre>{@code
   * topology.deleteOldStates(name -> name.startsWith("trial-"));
   * }</pre>
   */
  public Topology deleteOldStates(Predicate<String> names) {
    plan().names().deleteOldStates(names);
    return this;
  }

  /**
   * Has {@code tine close} issue lines that are computed for each subject and period. An entry's
   * key is the line's, with its period as the second part and that period's bounds as the last. The
   * periods are worked out when the close runs, so a change to them needs no rebuild.
   *
   * <pre>{@code
   * topology.newStatement("invoice", plans, (reads, subject) -> months, Line.class, sheet -> ...).from(days);
   * }</pre>
   *
   * @param name the name of the entries
   * @param terms a state by subject
   * @param periods gives a subject's periods, by what it reads of its terms
   * @param line a record whose first component is the subject
   * @param lines fills in one subject's lines for one period. It must be a pure function
   */
  public <L extends Record> Statement<L> newStatement(
      String name,
      State<String, ?> terms,
      BiFunction<StateReads, String, Windows> periods,
      Class<L> line,
      Consumer<Statement.Sheet<L>> lines) {
    StatementSpec<L> spec = statement(name, terms, periods, line, lines);
    plan().addTrigger(new Trigger<>(name, terms.spec, Optional.empty(), new Basis.Computed(spec)));
    return new Statement<>(spec);
  }

  /**
   * Puts an entry in the outbox each time that a line appears among those computed for a subject
   * and period. They are computed again when the subject's terms change, or one of its keys in
   * {@code watched}: at once for a batch whose subjects have few keys, and otherwise by the next
   * sweep. The other parameters are those of {@link #newStatement}.
   *
   * @param watched a state with windows, whose keys start with the subject
   */
  public <L extends Record> Topology newAlerts(
      String name,
      State<?, ?> watched,
      State<String, ?> terms,
      BiFunction<StateReads, String, Windows> periods,
      Class<L> line,
      Consumer<Statement.Sheet<L>> lines) {
    StatementSpec<L> spec = statement(name, terms, periods, line, lines);
    spec.addSource(watched.spec);
    plan().addTrigger(Trigger.watching(name, watched.spec, spec));
    plan().addTrigger(Trigger.watching(name + "_terms", terms.spec, spec));
    return this;
  }

  private static <L> StatementSpec<L> statement(
      String name,
      State<String, ?> terms,
      BiFunction<StateReads, String, Windows> periods,
      Class<L> line,
      Consumer<Statement.Sheet<L>> lines) {
    if (!terms.spec.rules().hasSubject()) {
      throw new IllegalStateException(
          "For '%s', state '%s' needs bySubject().".formatted(name, terms.name()));
    }
    return new StatementSpec<>(
        name,
        line,
        (reads, subject) ->
            Changeover.requireTiling(periods.apply(reads, subject).scheme.ownCuts()),
        lines);
  }

  /**
   * Closes windows by themselves, as {@code tine close --unattended} does, once they have been over
   * for a time. That happens at each midnight of UTC, or each hour or minute if the wait is under a
   * day or an hour. It is repeated after a late record of a stream that keeps a history. If it
   * cannot finish, the status and the alarm on ingest's errors say so, and it is tried again.
   */
  public Topology closeAfter(Duration wait) {
    plan().closeAfter(wait);
    return this;
  }

  /**
   * Declares a DRPC function. Each call is a batch of one tuple, its arguments, and the reply is
   * the tuples of the step declared last. A step that throws {@link IllegalArgumentException} or
   * {@link java.time.DateTimeException} tells the caller that the arguments are wrong.
   */
  public Stream<String> newDrpcStream(String function) {
    return new Stream<>(plan(), plan().addFunction(function));
  }

  /**
   * Declares a DRPC function whose arguments are the components of a record, in order.
   *
   * <pre>{@code
   * record Span(String customer, Instant from, Instant to) {}
   * topology.newDrpcStream("chart", Span.class)
   * }</pre>
   *
   * <p>The caller separates them by white space, or sends them as a JSON array. A component is of a
   * type that a {@linkplain Stream#groupBy(java.util.function.Function, Class) key's part} may
   * have, an Instant or a BigDecimal; one that is an Optional may be left out. If just one is a
   * String and none is optional, that one may have spaces in it. An argument that is missing or
   * wrong, or that the record's constructor refuses, makes the reply a 400 with the expected form.
   */
  public <A extends Record> Stream<A> newDrpcStream(String function, Class<A> arguments) {
    Arguments<A> parser = new Arguments<>(arguments);
    return newDrpcStream(function).map(parser::parse);
  }

  /**
   * Adds an HTTP route that reads. It runs in the query function, and sees the states and the
   * history as of one txid. The handler may be run more than once for a request.
   *
   * <pre>{@code
   * topology.newReadRoute("GET /totals/{customer}", (request, stored) ->
   *     RouteReply.json(stored.state(totals).get(request.path("customer"))));
   * }</pre>
   *
   * <p>A handler that throws {@link IllegalArgumentException} or {@link
   * java.time.DateTimeException} makes the reply a 400 with that message.
   *
   * @param route the method, the path, and after a question mark the query parameters that it
   *     takes, joined by ampersands. {@code name[*]} stands for any key in brackets. A request with
   *     any other parameter is a 400.
   */
  public Topology newReadRoute(
      String route, BiFunction<RouteRequest, RouteReads, RouteReply> handler) {
    plan().addRoute(RouteSyntax.parse(route, new RouteSpec.Reading(handler), plan().routes()));
    return this;
  }

  /** Like {@link #newReadRoute}, for a route that runs once, in ingest, and can send records. */
  public Topology newWriteRoute(
      String route, BiFunction<RouteRequest, RouteWrites, RouteReply> handler) {
    plan().addRoute(RouteSyntax.parse(route, new RouteSpec.Writing(handler), plan().routes()));
    return this;
  }

  /**
   * Sets when a batch fails as a whole instead of making dead letters: when at least {@code
   * minimum} records fail and they are more than {@code share} of it. Its source is then held until
   * someone acts, and an HTTP request is refused. Late records, reused event ids and records that
   * would make a value too large do not count as failing.
   *
   * <p>Without this call the limit is a half and 10, and it holds a source only against a bad
   * deploy: for an hour at most, and not at all once the same build has committed a healthy batch
   * of that stream.
   *
   * @param share from 0 to 1, where 1 never fails a batch
   * @param minimum at least 2, so that one bad record never blocks a source
   */
  public Topology failureLimit(double share, int minimum) {
    plan().limitFailures(new FailureLimit(share, minimum));
    return this;
  }
}
