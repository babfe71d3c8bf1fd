package dev.tine.internal;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A refusal or a stop whose message names the cause and, where there is one, the way out. */
public final class TineException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why, with the HTTP status that says so. */
  public enum Kind {
    BAD_REQUEST(400),
    NOT_FOUND(404),
    /** The stored data disagrees with this topology or with itself: an operator must act. */
    CONFLICT(409),
    TOO_LARGE(413),
    /** A reused idempotency key, or a batch in which too many records fail. */
    UNPROCESSABLE(422),
    /** User code failed in a query, or totals overflowed when merged over lanes. */
    FAILED(500),
    /** Passing: the same request may well succeed in a moment. */
    UNAVAILABLE(503);

    private final int status;

    Kind(int status) {
      this.status = status;
    }

    public int status() {
      return status;
    }
  }

  private final Kind kind;

  public TineException(Kind kind, String message) {
    this(kind, message, null);
  }

  public TineException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** Says that no {@code what} has this name, and lists the names that exist. */
  public static TineException notFound(String what, String name, Collection<String> known) {
    return new TineException(
        Kind.NOT_FOUND,
        "There is no %s named '%s'. This topology has: %s."
            .formatted(what, name, known.isEmpty() ? "none" : String.join(", ", known)));
  }

  public Kind kind() {
    return kind;
  }
}
