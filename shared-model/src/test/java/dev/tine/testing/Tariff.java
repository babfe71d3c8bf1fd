package dev.tine.testing;

import static dev.tine.Aggregators.chain;
import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.decimalSum;
import static dev.tine.Aggregators.latest;
import static dev.tine.Aggregators.max;
import static dev.tine.Aggregators.sum;
import static dev.tine.Aggregators.versions;

import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.GroupedStream;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Versions;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.json.Json;
import dev.tine.testing.Trade.Fee;
import dev.tine.testing.Trade.Price;
import dev.tine.testing.Trade.Terms;
import dev.tine.testing.Trade.Use;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A billing job with every kind of meter, whose releases change all that a deploy can.
 *
 * @param stream the name of the stream of uses
 * @param state the name of the state of credits
 * @param changes what its next release may change
 * @param idDays the horizon of the event ids
 */
record Tariff(
    Name stream,
    Name state,
    Ids ids,
    int idDays,
    long rate,
    Set<Meter> meters,
    Set<Form> forms,
    List<Change> changes)
    implements BillingJob<Trade> {
  static final Windows MONTHS = Windows.months(ZoneOffset.UTC);
  static final Tariff FULL =
      of(List.of(Meter.CREDITS, Meter.SEATS, Meter.STORAGE, Meter.FEES), Change.values())
          .change(first -> first.ids = Ids.NONE);

  private static final List<String> ZONES = List.of("UTC", "Asia/Kolkata", "America/New_York");

  private static final Pattern RENAMED =
      Pattern.compile("renamedFrom\\(\"(uses|credits)(\\d+)\"\\)");
  private static final Pattern LACKED = Pattern.compile("lacks the entries '(\\w+)'");

  enum Meter {
    /** A sum in each customer's own periods, at a rate in the code and a dated price. */
    CREDITS,
    /** An exact distinct count. */
    SEATS,
    /** A gauge. */
    STORAGE,
    /** A sum of what a plain lookup gives, at that rate too. */
    FEES,
    /** A maximum, from which a cancel cannot subtract. */
    PEAK,
    /** A record of sums, in windows that are kept for less time than may pass between closes. */
    EXPIRING,
    /** A count that allows an hour of lateness, and that a close freezes. */
    FROZEN;

    String entries() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Other ways to declare a state. */
  enum Form {
    CELLS,
    DECIMAL,
    PEAK_IN_BERLIN,
    /** The frozen state accepts corrections. Only a refusal leads to this. */
    THAWED
  }

  enum Change {
    STREAM_NAME,
    STATE_NAME,
    IDS,
    HORIZON,
    RATE,
    FORM,
    ANY_METER,
    PEAK_METER
  }

  enum Ids {
    NONE,
    PLAIN,
    WITH_CUSTOMER,
    BY_SUBJECT
  }

  /** A numbered name, and the first that it had, which is the same if it declares no other. */
  record Name(int number, int from) {
    Name next(boolean declared) {
      return new Name(number + 1, declared ? from : number + 1);
    }
  }

  record Calls(long calls, long gb) {}

  record Seat(String customer, String user) {}

  private record Dated(Use use, Windows periods) {}

  private record Charged(Use use, Windows periods, long cents) {}

  /** A first release. */
  static Tariff of(List<Meter> meters, Change... changes) {
    return new Tariff(
        new Name(0, 0),
        new Name(0, 0),
        Ids.PLAIN,
        400,
        10,
        EnumSet.copyOf(meters),
        EnumSet.noneOf(Form.class),
        List.of(changes));
  }

  @Override
  public String toString() {
    return List.of(stream, state, ids, idDays, rate, meters, forms).toString();
  }

  @Override
  public Topology topology() {
    Topology topology = new Topology("tariff");
    State<String, Versions<Terms>> terms =
        topology
            .newStream("terms", Decoders.json(Terms.class))
            .groupBy(Terms::customer)
            .persistentAggregate("terms", versions(Terms::since, t -> t, Codecs.json(Terms.class)))
            .bySubject();
    State<String, Versions<Price>> prices =
        topology
            .newStream("prices", Decoders.json(Price.class))
            .groupBy(price -> "token")
            .persistentAggregate(
                "prices", versions(Price::since, p -> p, Codecs.json(Price.class)));
    State<String, Long> fee =
        topology
            .newStream("fees", Decoders.json(Fee.class))
            .groupBy(set -> "call")
            .persistentAggregate("fee", latest(Fee::time, Fee::cents, Codecs.longs()));
    Stream<Use> uses = uses(topology);
    Stream<Dated> dated =
        uses.lookup(
            terms,
            Use::customer,
            (use, known) -> {
              if (known == null) {
                throw new IllegalArgumentException("There is no such customer.");
              }
              return new Dated(use, known.periods(Terms::periods));
            });
    // Every release makes these lookups, so that the history has what a later meter needs.
    Stream<Charged> fees =
        uses.lookup(fee, use -> "call", (use, cents) -> new Charged(use, MONTHS, cents * rate));
    for (Meter meter : meters) {
      String name = meter.entries();
      switch (meter) {
        case CREDITS -> credits(dated, prices);
        case SEATS ->
            dated
                .groupBy(d -> new Seat(d.use().customer(), d.use().user()), Seat.class)
                .window(Dated::periods, d -> d.use().time())
                .persistentAggregate(name, count())
                .bySubject()
                .acceptLate()
                .emitCountOnClose(name);
        case STORAGE ->
            uses.groupBy(Use::customer)
                .persistentGauge(name, Use::time, use -> BigDecimal.valueOf(use.gb()))
                .bySubject()
                .acceptLate()
                .emitOnClose(
                    name,
                    terms,
                    customer -> customer,
                    Terms::periods,
                    level -> level.sum(Duration.ofSeconds(1), 0));
        case FEES ->
            bill(
                fees.groupBy(c -> c.use().customer())
                    .window(MONTHS, c -> c.use().time())
                    .persistentAggregate(name, sum(Charged::cents)),
                meter);
        case PEAK ->
            bill(
                by(uses, peakMonths()).persistentAggregate(name, max(Use::gb, Codecs.longs())),
                meter);
        case EXPIRING ->
            bill(
                by(uses, MONTHS.retention(Duration.ofDays(40)))
                    .persistentAggregate(name, chain(count(), sum(Use::gb), Calls::new)),
                meter);
        case FROZEN -> {
          State<?, ?> frozen =
              by(uses, MONTHS.allowedLateness(Duration.ofHours(1)))
                  .persistentAggregate(name, count())
                  .bySubject()
                  .emitOnClose(name);
          if (forms.contains(Form.THAWED)) {
            frozen.acceptLate();
          }
        }
      }
    }
    return topology;
  }

  private Stream<Use> uses(Topology topology) {
    Source<Use> uses = topology.newStream("uses" + stream.number(), Decoders.json(Use.class));
    if (stream.from() != stream.number()) {
      uses.renamedFrom("uses" + stream.from());
    }
    if (ids != Ids.NONE) {
      uses.dedupeBy(
          use -> ids == Ids.WITH_CUSTOMER ? use.customer() + "/" + use.id() : use.id(),
          Duration.ofDays(idDays));
    }
    if (ids == Ids.BY_SUBJECT) {
      uses.idsBySubject(Use::customer, Use::time);
    }
    return uses.keepHistory(Use::customer, Use::time, Duration.ofDays(400));
  }

  private void credits(Stream<Dated> dated, State<String, Versions<Price>> prices) {
    GroupedStream<Windowed<String>, Charged> charges =
        dated
            .lookup(
                prices,
                d -> "token",
                d -> d.use().time(),
                (d, price) ->
                    new Charged(
                        d.use(), d.periods(), d.use().tokens() * rate + Price.orFree(price)))
            .groupBy(c -> c.use().customer())
            .window(Charged::periods, c -> c.use().time());
    String name = "credits" + state.number();
    Storage storage = forms.contains(Form.CELLS) ? Storage.opaque() : Storage.runs();
    State<?, ?> credits =
        forms.contains(Form.DECIMAL)
            ? charges.persistentAggregate(
                name, decimalSum(c -> BigDecimal.valueOf(c.cents())), storage)
            : charges.persistentAggregate(name, sum(Charged::cents), storage);
    if (state.from() != state.number()) {
      credits.renamedFrom("credits" + state.from());
    }
    bill(credits, Meter.CREDITS);
  }

  private static GroupedStream<Windowed<String>, Use> by(Stream<Use> uses, Windows windows) {
    return uses.groupBy(Use::customer).window(windows, Use::time);
  }

  private static void bill(State<?, ?> state, Meter meter) {
    state.bySubject().acceptLate().emitOnClose(meter.entries());
  }

  Windows peakMonths() {
    return forms.contains(Form.PEAK_IN_BERLIN)
        ? Windows.months(ZoneId.of("Europe/Berlin"))
        : MONTHS;
  }

  @Override
  public Trade event(String id, String subject, Instant time, RandomGenerator random) {
    // Two of these in a period overflow a sum.
    long tokens = subject.equals("apex") && random.nextInt(8) < 3 ? Long.MAX_VALUE / 11 : 1;
    return new Use(
        id,
        subject,
        time,
        tokens + random.nextInt(1_000),
        "u" + random.nextInt(3),
        random.nextInt(50));
  }

  @Override
  public List<Trade> terms(String subject, Instant now, RandomGenerator random) {
    return List.of(
        new Terms(
            subject, ZONES.get(random.nextInt(3)), 1 + random.nextInt(31), since(now, random)));
  }

  @Override
  public List<Trade> prices(Instant now, RandomGenerator random) {
    return List.of(
        new Price(random.nextInt(9), since(now, random)), new Fee(random.nextInt(9), now));
  }

  /** Some versions are backdated, and some are announced ahead. */
  private static Optional<Instant> since(Instant now, RandomGenerator random) {
    return random.nextBoolean()
        ? Optional.empty()
        : Optional.of(
            now.truncatedTo(ChronoUnit.DAYS).plus(random.nextInt(-60, 20), ChronoUnit.DAYS));
  }

  @Override
  public String stream(Trade record) {
    return record instanceof Use
        ? "uses" + stream.number()
        : record instanceof Terms ? "terms" : record instanceof Price ? "prices" : "fees";
  }

  @Override
  public String text(Trade record) {
    return Json.write(record);
  }

  @Override
  public List<Line> bill(List<Counted<Trade>> records, Instant until) {
    return new TariffModel(this, records).bill(until);
  }

  @Override
  public Tariff next(RandomGenerator random) {
    if (changes.isEmpty()) {
      return this;
    }
    Change change = ids == Ids.NONE && random.nextBoolean() ? Change.IDS : any(changes, random);
    return change(
        next -> {
          switch (change) {
            case STREAM_NAME -> next.stream = stream.next(random.nextBoolean());
            case STATE_NAME -> next.state = state.next(random.nextBoolean());
            case IDS -> next.ids = Ids.values()[1 + random.nextInt(3)];
            case HORIZON -> next.idDays = idDays == 400 ? 150 : 400;
            case RATE -> next.rate = rate == 10 ? 3 : 10;
            case FORM ->
                toggle(
                    next.forms,
                    any(List.of(Form.CELLS, Form.DECIMAL, Form.PEAK_IN_BERLIN), random));
            case ANY_METER -> toggle(next.meters, any(List.of(Meter.values()), random));
            case PEAK_METER -> toggle(next.meters, Meter.PEAK);
          }
        });
  }

  @Override
  public Optional<BillingJob<Trade>> mended(String refusal) {
    Matcher renamed = RENAMED.matcher(refusal);
    if (renamed.find()) {
      int first = Integer.parseInt(renamed.group(2));
      return Optional.of(
          renamed.group(1).equals("uses")
              ? change(next -> next.stream = new Name(stream.number(), first))
              : change(next -> next.state = new Name(state.number(), first)));
    }
    if (refusal.contains("cannot be rebuilt") && refusal.contains("Take the change back")) {
      Form form = refusal.contains("'peak'") ? Form.PEAK_IN_BERLIN : Form.DECIMAL;
      return Optional.of(change(next -> toggle(next.forms, form)));
    }
    if (refusal.contains("acceptLate() takes corrections")) {
      return Optional.of(change(next -> next.forms.add(Form.THAWED)));
    }
    Matcher lacked = LACKED.matcher(refusal);
    return lacked.find()
        ? Optional.of(
            change(
                next -> next.meters.add(Meter.valueOf(lacked.group(1).toUpperCase(Locale.ROOT)))))
        : Optional.empty();
  }

  private static <T> T any(List<T> some, RandomGenerator random) {
    return some.get(random.nextInt(some.size()));
  }

  private static <T> void toggle(Set<T> set, T member) {
    if (!set.remove(member)) {
      set.add(member);
    }
  }

  private Tariff change(Consumer<Draft> change) {
    Draft next = new Draft();
    change.accept(next);
    return new Tariff(
        next.stream,
        next.state,
        next.ids,
        next.idDays,
        next.rate,
        next.meters,
        next.forms,
        changes);
  }

  private final class Draft {
    Name stream = Tariff.this.stream;
    Name state = Tariff.this.state;
    Ids ids = Tariff.this.ids;
    int idDays = Tariff.this.idDays;
    long rate = Tariff.this.rate;
    final Set<Meter> meters = EnumSet.copyOf(Tariff.this.meters);
    final Set<Form> forms = EnumSet.copyOf(Tariff.this.forms);
  }
}
