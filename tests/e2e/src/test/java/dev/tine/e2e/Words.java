package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** Makes words, and reads their counts from a running word count. */
final class Words {
  private Words() {}

  /** A word that no other test, and no earlier run on the same LocalStack, has counted. */
  static String unused() {
    return "w" + UUID.randomUUID().toString().replace("-", "");
  }

  /** What the DRPC function answers. */
  static long total(RunningStack stack, String... words) {
    return RunningStack.json(stack.post("/drpc/words", String.join(" ", words)))
        .at("/0/0")
        .asLong(-1);
  }

  /** Every count, by {@code tine export}. */
  static Map<String, Long> exported(RunningStack stack) {
    return stack
        .tine("export", "counts", "--format", "jsonl")
        .success()
        .lines()
        .map(RunningStack::json)
        .collect(Collectors.toMap(i -> i.path("key").asText(), i -> i.path("value").asLong()));
  }

  /** The counts that these words have, read by name. */
  static Map<String, Long> lookedUp(RunningStack stack, Collection<String> words) {
    Map<String, Long> counts = new HashMap<>();
    List<String> keys = words.stream().map(word -> "key=" + encoded(word)).toList();
    for (int from = 0; from < keys.size(); from += 100) {
      String some = String.join("&", keys.subList(from, Math.min(from + 100, keys.size())));
      RunningStack.json(stack.get("/state/counts?" + some)).properties().stream()
          .filter(count -> !count.getValue().isNull())
          .forEach(count -> counts.put(count.getKey(), count.getValue().asLong()));
    }
    return counts;
  }

  static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
