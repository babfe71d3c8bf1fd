package dev.tine.internal.deploy;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Every HTTP route, in API Gateway's syntax, with the function that serves it. */
public enum Route {
  DRPC_WITH_ARGS("GET", "/drpc/{function}/{args+}", Role.QUERY),
  DRPC_WITHOUT_ARGS("GET", "/drpc/{function}", Role.QUERY),
  DRPC_WITH_BODY("POST", "/drpc/{function}", Role.QUERY),
  STATE_KEYS("GET", "/state/{state}", Role.QUERY),
  STATE_RANGE("GET", "/state/{state}/range", Role.QUERY),
  STATE_CELLS("GET", "/state/{state}/cells", Role.QUERY),
  STATE_EXPORT("GET", "/state/{state}/export", Role.QUERY),
  STATUS("GET", "/status", Role.QUERY),
  TOPOLOGY("GET", "/topology", Role.QUERY),
  DEAD_LETTERS("GET", "/dead-letters", Role.QUERY),
  DEAD_LETTER("GET", "/dead-letters/{id}", Role.QUERY),
  SEND("POST", "/streams/{stream}", Role.INGEST),
  REPLAY("POST", "/dead-letters/replay", Role.INGEST),
  DISCARD("POST", "/dead-letters/discard", Role.INGEST);

  private final String method;
  private final String path;
  private final Role role;

  Route(String method, String path, Role role) {
    this.method = method;
    this.path = path;
    this.role = role;
  }

  public String method() {
    return method;
  }

  public String path() {
    return path;
  }

  public Role role() {
    return role;
  }

  /** The path parameters, still percent-encoded, if a request for {@code rawPath} is this route. */
  public Optional<Map<String, String>> match(String requestMethod, String rawPath) {
    String[] template = path.split("/", -1);
    String[] actual = rawPath.split("/", path.endsWith("+}") ? template.length : -1);
    if (!method.equals(requestMethod) || actual.length != template.length) {
      return Optional.empty();
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    for (int i = 0; i < template.length; i++) {
      if (template[i].startsWith("{")) {
        parameters.put(template[i].replaceAll("[{}+]", ""), actual[i]);
      } else if (!template[i].equals(actual[i])) {
        return Optional.empty();
      }
    }
    return Optional.of(parameters);
  }
}
