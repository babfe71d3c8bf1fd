package dev.tine.definition.internal;

import java.time.Duration;

/**
 * The event with which a timer has ingest finish what is left undone: deliveries of the outbox,
 * operations that nobody attends, and maintenance. Only a topology that sweeps gets the timer.
 */
public final class Sweep {
  /** The event's only field. */
  public static final String FIELD = "tineSweep";

  public static final String EVENT = "{\"" + FIELD + "\":true}";

  /** The shortest that an EventBridge rule allows. */
  public static final Duration INTERVAL = Duration.ofMinutes(1);

  private Sweep() {}
}
