package dev.tine;

/**
 * Thrown by user code to say that a failure is temporary, such as an outage of a service that it
 * calls. The batch fails and its source delivers it again; no record becomes a dead letter.
 */
public class RetryableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Makes one with a message. */
  public RetryableException(String message) {
    super(message);
  }

  /** Makes one with a message and the failure behind it. */
  public RetryableException(String message, Throwable cause) {
    super(message, cause);
  }
}
