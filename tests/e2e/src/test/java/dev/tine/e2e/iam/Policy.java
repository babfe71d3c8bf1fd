package dev.tine.e2e.iam;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The statements of a role's policies, as a template has them. */
record Policy(List<JsonNode> statements) {
  private static final Set<String> UNDERSTOOD = Set.of("Sid", "Effect", "Action", "Resource");

  /** As in IAM, a request needs a statement that allows it, and none that denies it. */
  boolean allows(String action, String resource) {
    List<String> effects =
        statements.stream()
            .filter(statement -> covers(statement, action, resource))
            .map(statement -> statement.get("Effect").asText())
            .toList();
    return effects.contains("Allow") && !effects.contains("Deny");
  }

  private static boolean covers(JsonNode statement, String action, String resource) {
    if (statement.has("Action")
        && texts(statement.get("Action")).noneMatch(p -> matches(lower(p), lower(action)))) {
      return false;
    }
    if (!statement.propertyStream().allMatch(field -> UNDERSTOOD.contains(field.getKey()))) {
      throw new IllegalStateException("Policy cannot evaluate this statement yet: " + statement);
    }
    return texts(statement.get("Resource")).anyMatch(pattern -> matches(pattern, resource));
  }

  private static Stream<String> texts(JsonNode oneOrMany) {
    return (oneOrMany.isArray() ? oneOrMany.valueStream() : Stream.of(oneOrMany))
        .map(Deployment::text);
  }

  private static boolean matches(String pattern, String text) {
    return text.matches(
        pattern
            .codePoints()
            .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)))
            .collect(joining("", "(?s)", "")));
  }

  private static String lower(String action) {
    return action.toLowerCase(Locale.ROOT);
  }
}
