package dev.tine.internal.http;

import dev.tine.internal.TineException;

/** The HTTP status of each kind of refusal. */
public final class Statuses {
  private Statuses() {}

  public static int of(TineException.Kind kind) {
    return switch (kind) {
      case BAD_REQUEST -> 400;
      case FORBIDDEN -> 403;
      case NOT_FOUND -> 404;
      case CONFLICT -> 409;
      case TOO_LARGE -> 413;
      case UNPROCESSABLE -> 422;
      case FAILED -> 500;
      case UNAVAILABLE -> 503;
    };
  }
}
