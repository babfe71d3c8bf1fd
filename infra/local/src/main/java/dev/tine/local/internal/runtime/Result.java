package dev.tine.local.internal.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** How an invocation ended, with the function's reply or an error document in Lambda's form. */
public record Result(Kind kind, String payload) {
  /** Lambda's limit on an event and on a reply. */
  public static final int PAYLOAD_BYTES = 6 << 20;

  /** The ways to end. */
  public enum Kind {
    REPLIED,
    /** The function reported an error. */
    FAILED,
    /** The process died, ran out of time, or never took the event. */
    LOST
  }

  public static Result lost(String type, String message) {
    return new Result(
        Kind.LOST,
        Wire.JSON
            .createObjectNode()
            .put("errorType", type)
            .put("errorMessage", message)
            .toString());
  }

  public String errorMessage() {
    try {
      return Wire.JSON.readTree(payload).path("errorMessage").asText(payload);
    } catch (IOException notJson) {
      return payload;
    }
  }

  /**
   * Which of a batch's {@code ids} must be delivered again: those that the reply lists, or all of
   * them after an error or a reply that lists anything else.
   */
  public Set<String> failures(Set<String> ids) {
    if (kind != Kind.REPLIED) {
      return ids;
    }
    Set<String> failed = new HashSet<>();
    try {
      for (JsonNode failure : Wire.JSON.readTree(payload).path("batchItemFailures")) {
        failed.add(failure.path("itemIdentifier").asText());
      }
    } catch (IOException notJson) {
      return ids;
    }
    return ids.containsAll(failed) ? failed : ids;
  }
}
