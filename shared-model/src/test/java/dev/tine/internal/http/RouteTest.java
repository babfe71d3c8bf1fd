package dev.tine.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.rig.Seeded;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RouteTest {
  private final Seeded any = new Seeded(4);

  @Test
  void aPathMatchesItsOwnRouteAloneAndGivesItsParametersBack() {
    for (int round = 0; round < 200; round++) {
      for (Route route : Route.values()) {
        Map<String, String> parameters = new LinkedHashMap<>();
        String path =
            Pattern.compile("\\{(\\w+)(\\+?)}")
                .matcher(route.path())
                .replaceAll(
                    name -> {
                      String text = "x" + any.text();
                      text = name.group(2).isEmpty() ? text.replace("/", "%2F") : text;
                      parameters.put(name.group(1), text);
                      return Matcher.quoteReplacement(text);
                    });

        assertThat(route.match(route.method(), path)).contains(parameters);
        assertThat(Route.values())
            .filteredOn(other -> other.match(route.method(), path).isPresent())
            .containsExactly(route);
        assertThat(route.match("DELETE", path)).isEmpty();
        assertThat(route.match(route.method(), "/" + path)).isEmpty();
      }
    }
  }
}
