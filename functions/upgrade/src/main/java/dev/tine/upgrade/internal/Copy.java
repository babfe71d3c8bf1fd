package dev.tine.upgrade.internal;

import dev.tine.internal.catalog.Amendment;
import dev.tine.internal.catalog.Counters;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Layout;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.StoredTrigger;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Bytes;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The steps that fill the closed log. Each is one txid. */
record Copy(Session session, OldManifest manifest, OldStores stores, Lanes lanes) {

  /** Takes the next step, if any is left, and returns how far the copy has got. */
  Progress step() {
    return session.database().log().write(session.deadline(), this::step).result();
  }

  private Progress step(Transaction transaction) {
    Optional<Progress> last = transaction.get(Progress.KEY).map(Progress::in);
    if (last.isPresent() && last.get().phase() == Progress.Phase.DONE) {
      return last.get();
    }
    Layout layout = session.database().layout(transaction.snapshot());
    layout.requireCompatible();
    Work work = new Work(session.plan(), transaction, layout, session.now());
    Progress next = last.isEmpty() ? begin(transaction) : after(last.get(), work);
    next.store(transaction);
    return next;
  }

  private Progress begin(Transaction transaction) {
    OldCatalog old = new OldCatalog(manifest, stores, session.registration());
    old.requireFit();
    Amendment catalog = old.first();
    // Otherwise a billed key's cell would expire with its retention, and not wait for a close.
    for (Trigger<?, ?> billed : session.plan().billed()) {
      catalog.triggers.put(
          billed.name(),
          new StoredTrigger(billed.state().name(), false, true, 0, List.of(), "", false));
    }
    catalog.store(transaction);
    return Progress.start(
        catalog.states.entrySet().stream()
            .filter(state -> state.getValue().live().gap() == Generation.Gap.NONE)
            .map(Map.Entry::getKey)
            .toList());
  }

  private Progress after(Progress last, Work work) {
    OldData old = new OldData(manifest, stores, lanes, last.copied());
    if (last.phase() == Progress.Phase.CANCELS) {
      return OldCancels.freeNext(work) ? last : last.in(Progress.Phase.CHORES);
    }
    if (last.phase() == Progress.Phase.CHORES) {
      Optional<Bytes> cursor = old.chores().touch(last.cursor(), work);
      if (cursor.isEmpty()) {
        handOverOperation(work);
      }
      return cursor.isEmpty() ? last.in(Progress.Phase.DONE) : last.after(cursor, last.counts());
    }
    List<Source> sources = old.sources();
    if (last.source() < sources.size()) {
      return page(sources.get(last.source()), last, work);
    }
    if (last.phase() == Progress.Phase.COPYING || last.counts().differences() > 0) {
      return last.in(Progress.Phase.CHECKING);
    }
    register(work);
    Counters.add(work.transaction(), Own.RECORDS, lanes.records());
    Counters.add(work.transaction(), Own.PENDING_LETTERS, last.counts().letters());
    return last.in(Progress.Phase.CANCELS);
  }

  private Progress page(Source source, Progress last, Work work) {
    Page page = new Page(work.plan(), work.layout(), manifest.orders(), work.now());
    Optional<Bytes> cursor = source.read(last.cursor(), page);
    boolean checking = last.phase() == Progress.Phase.CHECKING;
    List<Fact> wanted =
        checking ? lacking(page.facts(), work.transaction().snapshot()) : page.facts();
    wanted.forEach(fact -> fact.store(work.transaction()));
    page.catalog.store(work.transaction());
    return last.after(cursor, last.counts().plus(page.facts(), checking ? wanted.size() : 0));
  }

  private static List<Fact> lacking(List<Fact> facts, Snapshot snapshot) {
    Map<String, Row> rows =
        snapshot.get(facts.stream().flatMap(fact -> fact.keys().stream()).toList());
    return facts.stream().filter(fact -> !fact.isIn(snapshot, rows)).toList();
  }

  /** Conditions begin here, so that the copy itself is no change for them to test. */
  private void register(Work work) {
    Amendment next =
        session.registration().covering(work.layout(), work.transaction().snapshot().txid());
    next.triggers.replaceAll(
        (name, trigger) ->
            manifest.orders().isUntested(trigger.state())
                ? new StoredTrigger(
                    trigger.state(),
                    trigger.alerts(),
                    trigger.bills(),
                    0,
                    trigger.subjects(),
                    trigger.build(),
                    trigger.missed())
                : trigger);
    next.store(work.transaction());
  }

  /** A close or an erase that was running begins again in the log, and the sweep finishes it. */
  private void handOverOperation(Work work) {
    Orders orders = manifest.orders();
    orders
        .running(Operation.Kind.CLOSE)
        .ifPresent(
            close ->
                begin(
                    work,
                    close,
                    close.target(),
                    orders.closedBefore(),
                    Operation.Phase.ISSUING,
                    0));
    orders
        .running(Operation.Kind.ERASE)
        .ifPresent(
            erase -> {
              Amendment next = new Amendment(work.catalog());
              next.erasing = erase.target();
              next.store(work.transaction());
              begin(work, erase, Own.subject(erase.target()), 0, Operation.Phase.ERASING, 1);
            });
  }

  private void begin(
      Work work,
      Orders.Running old,
      String target,
      long horizon,
      Operation.Phase phase,
      long handled) {
    new Operation(
            work.transaction().snapshot().txid() + 1,
            old.kind(),
            target,
            session.build(),
            work.now(),
            Operation.Options.NONE,
            horizon,
            phase,
            Operation.Place.START,
            new Operation.Counts(handled, 0, 0),
            List.of(),
            "")
        .store(work.transaction());
  }
}
