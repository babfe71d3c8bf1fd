package dev.tine.internal.outbox;

import dev.tine.RetryableException;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.runs.Row;
import dev.tine.internal.sinks.Sinks;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Tests conditions, and has the entries sent. A batch does so for its own keys right after its
 * commit. A sweep, which a timer starts, does all that is left.
 */
public record Outbox(Session session, Sinks sinks) {

  /** Tests the keys that a txid has changed, by the name of each state. The sweep repeats that. */
  public void followUp(Map<String, ? extends Collection<String>> changed) {
    try {
      long made = 0;
      for (Trigger<?, ?> trigger : session.plan().conditions()) {
        List<String> keys = new ArrayList<>(keysOf(trigger.state(), changed));
        trigger
            .condition()
            .orElseThrow()
            .other()
            .ifPresent(
                other ->
                    keys.addAll(
                        new Watch(session, trigger).ofSameSubjects(other, keysOf(other, changed))));
        // In order, each page of keys lies in a part of each file, and not all over it.
        made +=
            Tests.of(session, trigger).testAfterCommit(keys.stream().sorted().distinct().toList());
      }
      if (made > 0) {
        deliver();
      }
    } catch (StoreException | TineException | RetryableException e) {
      // The batch has committed, and must be acknowledged. The sweep reports a lasting cause.
    }
  }

  private static Collection<String> keysOf(
      StateSpec<?, ?, ?> state, Map<String, ? extends Collection<String>> changed) {
    Collection<String> keys = changed.get(state.name());
    return keys == null ? List.of() : keys;
  }

  /**
   * Tests all that has changed since the last sweep, and sends what waits for any sink. If one
   * fails, it does the rest and throws.
   */
  public void sweep() {
    List<RuntimeException> failures = new ArrayList<>();
    for (Trigger<?, ?> trigger : session.plan().conditions()) {
      try {
        new Watch(session, trigger).catchUp().ifPresent(failures::add);
      } catch (TineException e) {
        failures.add(e);
      }
    }
    failures.addAll(sinks.sweep(new Undelivered()));
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /** Sends the entries that have not been sent. What it cannot is left to the sweep. */
  public void deliver() {
    sinks.followUp(new Undelivered());
  }

  /** Deletes notes of work that has been done. One that has been made anew since then stays. */
  static int deleteUnchanged(Transaction transaction, List<Row> notes) {
    Map<String, Row> now = transaction.get(notes.stream().map(Row::key).toList());
    for (Row note : notes) {
      Row row = now.get(note.key());
      if (row != null && row.last().txid() == note.last().txid()) {
        transaction.delete(note.key());
      }
    }
    return notes.size();
  }
}
