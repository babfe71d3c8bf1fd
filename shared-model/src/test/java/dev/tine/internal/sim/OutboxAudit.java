package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.internal.read.OutboxEntry;
import dev.tine.internal.state.StateSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checks a {@link Meter}'s outbox and its queue after the last sweep. */
record OutboxAudit(Meter meter, StateSpec<?, ?, ?> state, History history, Accounts accounts) {
  void check(List<OutboxEntry> entries) {
    Map<Integer, Long> quotas = values(entries, "quota");
    Map<Integer, Long> invoices = values(entries, "invoice");
    long[] totals = accounts.totals();
    for (int key = 0; key < totals.length; key++) {
      if (Meter.isOverQuota(totals[key]) && !quotas.containsKey(key)) {
        throw new Violation("A total of %s has no entry.".formatted(totals[key]));
      }
    }
    quotas.forEach(this::requireOnceCommitted);
    accounts.invoices.forEach((key, total) -> requireEqual("An invoice", invoices.get(key), total));
    for (int key : invoices.keySet()) {
      if (key % Meter.DAYS >= accounts.firstOpen()
          || accounts.lines.stream().noneMatch(line -> line.use.subject() == key / Meter.DAYS)) {
        throw new Violation("An open day or an erased subject has an invoice.");
      }
    }
    requireDelivered(entries);
  }

  private void requireOnceCommitted(int key, long total) {
    if (!Meter.isOverQuota(total)
        || (total != accounts.totals()[key]
            && new Views(meter, history, 0, 0)
                .byGeneration().stream()
                    .flatMap(List::stream)
                    .noneMatch(view -> view[key] == total))) {
      throw new Violation(
          "An entry has the total %s, which was never committed or has been erased."
              .formatted(total));
    }
  }

  /**
   * The queue keeps what it got before an erase, and otherwise has the entries and nothing else.
   */
  private void requireDelivered(List<OutboxEntry> entries) {
    Set<String> sent = new TreeSet<>();
    history.delivered().forEach(entry -> sent.add(entry.message()));
    for (OutboxEntry entry : entries) {
      if (!entry.delivered() || !sent.remove(entry.message())) {
        throw new Violation("An entry was not delivered: " + entry.listed());
      }
    }
    Views always = new Views(meter, history, 0, 0);
    for (OutboxEntry entry : history.delivered()) {
      if (sent.contains(entry.message())
          && !always.isBeingErased(Meter.placeOf(state, entry.key()) / Meter.DAYS)) {
        throw new Violation("The queue got a second entry for a key: " + entry.message());
      }
    }
  }

  private Map<Integer, Long> values(List<OutboxEntry> entries, String name) {
    Map<Integer, Long> values = new TreeMap<>();
    for (OutboxEntry entry : entries) {
      if (entry.name().equals(name)
          && values.put(Meter.placeOf(state, entry.key()), Long.valueOf(entry.valueJson()))
              != null) {
        throw new Violation("A key has two entries: " + entry.listed());
      }
    }
    return values;
  }
}
