package dev.tine.local.internal.client;

/** A command could not do its job. The message is all that the user needs to see. */
public final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  public CommandFailure(String message) {
    this(0, message);
  }

  public CommandFailure(int status, String message) {
    super(message);
    this.status = status;
  }

  /** The HTTP status with which the stack refused, or 0 if the cause is something else. */
  public int status() {
    return status;
  }
}
