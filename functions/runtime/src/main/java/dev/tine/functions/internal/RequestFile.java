package dev.tine.functions.internal;

import static java.nio.file.StandardOpenOption.APPEND;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.describe.TopologyDescription;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * One process's log, as lines of JSON. The first has its topology and its variables. Each of the
 * others has a request that the process had not made before, so the log costs next to nothing.
 */
final class RequestFile implements RequestLog {
  private final ObjectMapper json = new ObjectMapper();
  private final Set<Map<String, String>> seen = new HashSet<>();
  private final Path log;

  RequestFile(Path folder, TopologyDescription topology, Map<String, String> environment) {
    try {
      log = Files.createTempFile(Files.createDirectories(folder), "requests-", ".jsonl");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The other variables may hold credentials.
    Map<String, String> variables = new HashMap<>(environment);
    variables.keySet().removeIf(key -> !key.startsWith("TINE_") && !key.equals(Variables.HANDLER));
    append(Map.of("topology", topology, "variables", variables));
  }

  @Override
  public synchronized void add(String service, String operation, String target, String file) {
    Map<String, String> request =
        Map.of("service", service, "operation", operation, "target", target, "file", file);
    if (seen.add(request)) {
      append(request);
    }
  }

  private void append(Map<String, ?> line) {
    try {
      Files.writeString(log, json.writeValueAsString(line) + "\n", APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
