package dev.tine.client;

import org.jspecify.annotations.Nullable;

/** A call has failed, also after any retries. The message gives the stack's own reason. */
public final class TineClientException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  /** Takes the {@link #status()}, and the exception behind this one if there is any. */
  public TineClientException(int status, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  /**
   * The HTTP status with which the stack refused the call. It is 0 if there was no refusal: the
   * stack stayed busy or out of reach, say, or its reply could not be read.
   */
  public int status() {
    return status;
  }
}
