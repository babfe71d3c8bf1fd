package dev.tine.internal.sim;

import dev.tine.internal.read.Events;
import dev.tine.internal.read.Queries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The queries of a {@link Meter}, each with the check of its reply. */
record MeterReads(Supplier<Accounts> accounts, Reading reading) {
  static Events.Filter allOf(int subject) {
    return new Events.Filter(Meter.subject(subject), Instant.MIN, Instant.MAX);
  }

  static long[] totalsIn(Export export, Queries queries) {
    long[] totals = new long[Accounts.KEYS];
    export
        .totals()
        .forEach(
            (key, total) -> totals[Meter.placeOf(queries.plan().state(Meter.STATE), key)] = total);
    return totals;
  }

  Task any(Dice dice) {
    int subject = dice.between(0, 1);
    return switch (dice.between(0, 5)) {
      case 0, 1 -> reading.task("export", this::export);
      case 2 -> reading.task("events", queries -> events(queries, subject));
      default -> reading.task("named keys", this::named);
    };
  }

  /** The totals, and which of them are final, are of one txid. */
  private Runnable named(Queries queries) {
    List<String> rows =
        queries
            .drpc("all", "", java.util.stream.Stream::<Object>builder)
            .build()
            .map(String.class::cast)
            .toList();
    long finalDays = rows.stream().filter(row -> row.endsWith("true")).count() / Meter.SUBJECTS;
    long[] seen =
        LongStream.concat(
                rows.stream().mapToLong(row -> Long.parseLong(row.split(" ", -1)[0])),
                LongStream.of(finalDays))
            .toArray();
    return () -> reading.requireOneTxid(seen, accounts.get().byTxid);
  }

  private Runnable export(Queries queries) {
    Export export = Export.of(queries, Meter.STATE);
    long[] seen = totalsIn(export, queries);
    return () -> {
      Accounts now = accounts.get();
      List<long[]> views = new ArrayList<>(now.byTxid);
      // A cell holds a batch of the txid in which its erase begins, and an earlier read may see it.
      views.addAll(now.beforeErase.tailMap(reading.first() + 1L).values());
      reading.requireExport(
          export.txid(), seen, views, key -> now.erasedAt[key / Meter.DAYS] > reading.first());
    };
  }

  private Runnable events(Queries queries, int subject) {
    List<Use> seen =
        new Contents(queries)
            .events(allOf(subject)).stream().map(event -> Use.parse(event.data())).toList();
    return () ->
        reading.requireOneTxid(
            numbersOf(seen, subject),
            accounts.get().usesByTxid.stream().map(uses -> numbersOf(uses, subject)).toList());
  }

  private static long[] numbersOf(List<Use> uses, int subject) {
    return uses.stream()
        .filter(use -> use.subject() == subject)
        .mapToLong(Use::number)
        .sorted()
        .toArray();
  }
}
