package dev.tine.lambda.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.http.Route;
import dev.tine.internal.http.Statuses;
import dev.tine.internal.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** Responses in the form that payload formats 1.0 and 2.0 both accept. */
final class Replies {
  private Replies() {}

  static String ok(Route route, String json) {
    return reply(Statuses.ofSuccess(route), "application/json", json);
  }

  /** A problem document of RFC 9457. */
  static String problem(TineException.Kind kind, String detail) {
    Map<String, Object> problem = new LinkedHashMap<>();
    problem.put("title", title(kind));
    problem.put("status", Statuses.of(kind));
    problem.put("detail", detail);
    return reply(Statuses.of(kind), "application/problem+json", Json.write(problem));
  }

  private static String reply(int status, String contentType, String body) {
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("Content-Type", contentType);
    headers.put("Cache-Control", "no-store");
    headers.put("X-Content-Type-Options", "nosniff");
    if (status == Statuses.of(TineException.Kind.UNAVAILABLE)) {
      headers.put("Retry-After", "1");
    }
    return Json.write(
        Map.of("statusCode", status, "headers", headers, "body", body, "isBase64Encoded", false));
  }

  private static String title(TineException.Kind kind) {
    return switch (kind) {
      case BAD_REQUEST -> "Bad Request";
      case FORBIDDEN -> "Forbidden";
      case NOT_FOUND -> "Not Found";
      case CONFLICT -> "Conflict";
      case TOO_LARGE -> "Content Too Large";
      case UNPROCESSABLE -> "Unprocessable Content";
      case FAILED -> "Internal Server Error";
      case UNAVAILABLE -> "Service Unavailable";
    };
  }
}
