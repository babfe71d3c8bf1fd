package dev.tine.internal;

import org.jspecify.annotations.Nullable;

/** The engine's own way out of a computation. It passes through user code and blames no record. */
public abstract class Signal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  protected Signal(String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
  }
}
