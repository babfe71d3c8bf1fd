package dev.tine.internal.store;

import org.jspecify.annotations.Nullable;

/** The store failed or did not answer. Any write of the call may have landed, or may yet. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
