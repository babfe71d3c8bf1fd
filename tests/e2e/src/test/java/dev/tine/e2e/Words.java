package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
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
  static Map<String, Long> exported(RunningStack stack) throws IOException {
    return stack
        .tine("export", "counts", "--format", "jsonl")
        .success()
        .lines()
        .map(RunningStack::json)
        .collect(Collectors.toMap(i -> i.path("key").asText(), i -> i.path("value").asLong()));
  }

  static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
