package dev.tine.internal.desk;

import dev.tine.internal.Signal;

/** The time is up or the store has failed. The work goes on when it is asked for again. */
public final class Paused extends Signal {
  private static final long serialVersionUID = 1L;

  public Paused(String reason) {
    super(reason, null);
  }
}
