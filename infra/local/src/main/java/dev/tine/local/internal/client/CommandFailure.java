package dev.tine.local.internal.client;

/** A command could not do its job. The message is all that the user needs to see. */
public final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public CommandFailure(String message) {
    super(message);
  }
}
