package dev.tine.internal;

/**
 * A record is refused by a rule, as a late one is, or one that would add to a full value. It
 * becomes a dead letter. It says nothing bad about the deploy, so no failure limit counts it.
 */
public final class Refusal extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  public Refusal(String message) {
    super(message);
  }

  /** A batch may have thousands of refusals, and nobody reads their stack traces. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
