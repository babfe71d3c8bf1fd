package dev.tine.internal.flow;

import dev.tine.RetryableException;
import dev.tine.internal.Refusal;
import dev.tine.internal.Signal;
import dev.tine.internal.TineException;
import dev.tine.internal.store.StoreException;
import java.time.DateTimeException;

/** Tells what a record can be blamed for from what it cannot. */
public final class Faults {
  private static final int CAUSES_SEARCHED = 16;
  private static final int CAUSE_LENGTH = 500;

  private Faults() {}

  /** User code failed on what several records made together, so no one of them is to blame yet. */
  static final class Collective extends Signal {
    private static final long serialVersionUID = 1L;

    Collective(Throwable cause) {
      super("A step failed.", cause);
    }
  }

  /**
   * Returns a failure that input can be blamed for, and throws any other: the store's, the
   * engine's, one marked retryable, and any Error except a StackOverflowError or an AssertionError,
   * which bad input can provoke.
   */
  public static Throwable blameable(Throwable failure) {
    Throwable cause = failure;
    for (int i = 0; cause != null && i < CAUSES_SEARCHED; i++, cause = cause.getCause()) {
      if (cause instanceof Signal
          || cause instanceof StoreException
          || cause instanceof RetryableException
          || (cause instanceof TineException e && e.kind() != TineException.Kind.FAILED)) {
        throw (RuntimeException) cause;
      }
      if (cause instanceof Error error
          && !(error instanceof StackOverflowError || error instanceof AssertionError)) {
        throw error;
      }
    }
    return failure;
  }

  /** A failure in one bounded line, for a dead letter or a reply. */
  public static String describe(Throwable failure) {
    boolean speaksForItself =
        failure instanceof Refusal
            || failure instanceof DateTimeException
            || failure.getClass() == IllegalArgumentException.class;
    String message = failure.getMessage();
    String text;
    if (message == null) {
      text = failure.toString();
    } else if (failure instanceof ArithmeticException) {
      text = inWords(message);
    } else {
      text = speaksForItself ? message : failure.toString();
    }
    return text.codePoints()
        .limit(CAUSE_LENGTH)
        .map(c -> Character.isISOControl(c) ? ' ' : c)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  /**
   * Tine's own messages of arithmetic are sentences. The JDK's are a few words, such as "/ by
   * zero".
   */
  private static String inWords(String arithmetic) {
    return switch (arithmetic) {
      case "long overflow" ->
          "A number would overflow a long, which holds about 9.2e18. A decimal sum holds 38 digits.";
      case "/ by zero" -> "A number was divided by zero.";
      default ->
          arithmetic.endsWith(".") ? arithmetic : "A calculation failed: " + arithmetic + ".";
    };
  }
}
