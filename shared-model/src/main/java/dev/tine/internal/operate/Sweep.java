package dev.tine.internal.operate;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.plan.Timing;
import java.util.ArrayList;
import java.util.List;

/** One sweep. A part that fails holds up no other, and the sweep then fails at its end. */
final class Sweep {
  /** A busy source always has its latest records still to apply, and requests are under way. */
  private static final long SETTLE_MILLIS = 10_000;

  private final Session session;
  private final Outbox outbox;
  private final Backlog backlog;
  private final List<Timing.Step> suspects = new ArrayList<>();
  private final List<RuntimeException> failures = new ArrayList<>();

  Sweep(Session session, Outbox outbox, Backlog backlog) {
    this.session = session;
    this.outbox = outbox;
    this.backlog = backlog;
  }

  void run() {
    Watermarks watermarks = new Watermarks(session, outbox, backlog);
    attempt(() -> advanceTrusted(watermarks));
    // The outbox must not wait for a long rebuild.
    attempt(outbox::sweep);
    attempt(this::operateAndTidy);
    // These may end the function, so they come last.
    attempt(() -> watermarks.advance(suspects));
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    if (!session.troubles().isEmpty()) {
      throw new TineException(TineException.Kind.FAILED, session.troubles().get(0));
    }
  }

  private void advanceTrusted(Watermarks watermarks) {
    watermarks.survey(session.now() - SETTLE_MILLIS);
    suspects.addAll(watermarks.suspects());
    watermarks.advance(
        session.plan().timing().steps().stream().filter(step -> !suspects.contains(step)).toList());
  }

  private void operateAndTidy() {
    if (new Unattended(session, outbox, backlog).finish()) {
      outbox.sweep();
    }
    session.report(
        session.database().log().maintenance().tidy(session.now() + session.millisLeft() / 2));
  }

  private void attempt(Runnable part) {
    try {
      part.run();
    } catch (RuntimeException e) {
      failures.add(e);
    }
  }
}
