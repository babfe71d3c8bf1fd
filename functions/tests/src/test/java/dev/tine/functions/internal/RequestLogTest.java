package dev.tine.functions.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestLogTest {
  @Test
  void aFileHasTinesVariablesButNoCredentialsAndThenEachRequestOnce(@TempDir Path folder)
      throws IOException {
    RequestLog log =
        new RequestFile(
            folder,
            Plan.of(new Shop().topology()).describe(),
            Map.of(Variables.STATE_TABLE, "state", "AWS_SECRET_ACCESS_KEY", "secret"));

    List.of("Query", "Scan", "Query").forEach(call -> log.add("dynamodb", call, "state", ""));

    List<JsonNode> lines =
        new ObjectMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(folder.toFile().listFiles()[0])
            .readAll();
    assertThat(lines.get(0).get("variables")).hasToString("{\"TINE_STATE_TABLE\":\"state\"}");
    assertThat(lines.stream().skip(1).map(line -> line.get("operation").asText()))
        .containsExactly("Query", "Scan");
  }

  @Test
  void eachCallOfAFileStoreIsPassedOnAndLoggedAsS3WouldSeeIt() {
    List<String> calls = new ArrayList<>();
    List<String> logged = new ArrayList<>();
    FileStore empty =
        (FileStore)
            Proxy.newProxyInstance(
                FileStore.class.getClassLoader(),
                new Class<?>[] {FileStore.class},
                (self, method, arguments) -> {
                  calls.add(method.getName());
                  return method.getReturnType() == List.class ? List.of() : null;
                });
    RequestLog log = (service, operation, target, file) -> logged.add(operation + " " + file);
    FileStore files = log.watching(URI.create("s3://bucket"), empty);

    files.put("a", new Bytes(new byte[1]));
    assertThat(files.get("absent")).isNull();
    assertThat(files.get("part", 1, 2)).isNull();
    assertThat(files.list("b/")).isEmpty();
    files.delete(List.of("c", "d"));

    assertThat(calls).containsExactly("put", "get", "get", "list", "delete");
    assertThat(logged)
        .containsExactly(
            "PutObject a",
            "GetObject absent",
            "ListObjectsV2 ",
            "GetObject part",
            "ListObjectsV2 ",
            "ListObjectsV2 ",
            "DeleteObjects c",
            "DeleteObjects d");
  }
}
