package dev.tine.lambda.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Checks the subject in the path of a route that holds its reader to one. IAM allows such a request
 * by matching a pattern against the path, so the gateway and the function must agree on where the
 * subject ends.
 */
final class ScopedSubject {
  private ScopedSubject() {}

  /**
   * Throws unless a path names one subject, however it is read.
   *
   * @param written the segment as the event's path has it
   * @param decoded the subject that will be read
   * @param matched what the gateway took for the subject, if it says
   */
  static void require(String written, String decoded, @Nullable String matched) {
    refuseSlash(decoded);
    if (decoded.isBlank()) {
      throw new TineException(Kind.BAD_REQUEST, "The subject is missing from the path.");
    }
    if (matched != null && !matched.equals(written) && !matched.equals(decoded)) {
      throw new TineException(
          Kind.FORBIDDEN,
          "The gateway and the path name different subjects. A custom domain's base path must not"
              + " contain /subjects.");
    }
  }

  /** With a slash in it, one subject's path would match the pattern of another. */
  static void refuseSlash(String subject) {
    if (subject.indexOf('/') >= 0) {
      throw new TineException(
          Kind.BAD_REQUEST, "A reader cannot be held to a subject that has a slash in it.");
    }
  }
}
