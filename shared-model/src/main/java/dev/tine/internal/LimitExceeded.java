package dev.tine.internal;

/**
 * A query or a piece of a batch needs more than one of the {@link Limits} allows. A query is then
 * refused. A piece is cut smaller, and a single message becomes a dead letter.
 */
public final class LimitExceeded extends Signal {
  private static final long serialVersionUID = 1L;

  public LimitExceeded(String message) {
    super(message, null);
  }
}
