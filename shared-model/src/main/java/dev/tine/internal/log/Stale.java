package dev.tine.internal.log;

import dev.tine.internal.Signal;

/** A snapshot is too old for what was asked of it. Whatever used it starts again on a new one. */
public final class Stale extends Signal {
  private static final long serialVersionUID = 1L;

  /** Whether a file was gone. If the manifest still lists it, it has been lost. */
  private final boolean missing;

  private Stale(String message, boolean missing) {
    super(message, null);
    this.missing = missing;
  }

  static Stale missing(String message) {
    return new Stale(message, true);
  }

  static Stale overtaken() {
    return new Stale("Commits kept overtaking this read. Try again.", false);
  }

  boolean isMissingFile() {
    return missing;
  }
}
