package dev.tine.definition.internal;

/**
 * The check that a deploy must pass before anything calls its functions. The query function makes
 * it, since that cannot write and is never paused, and fails with the cause of a refusal.
 */
public final class Takeover {
  /** An event with no fields, which is what Lambda makes of a call with no payload. */
  public static final String EVENT = "{}";

  /** The alias of each function's version that has passed. */
  public static final String ALIAS = "live";

  private Takeover() {}
}
