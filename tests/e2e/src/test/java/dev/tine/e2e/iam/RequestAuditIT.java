package dev.tine.e2e.iam;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.definition.internal.Variables;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The audit does find requests that the construct's policies deny. */
class RequestAuditIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "query, dynamodb, PutItem, state, '', query may not call dynamodb:PutItem on arn:TineState",
    "ingest, dynamodb, DeleteTable, state, '', may not call dynamodb:DeleteTable on arn:TineState",
    "ingest, dynamodb, PutItem, other, '', 'other, which no variable gives it on AWS'",
    "query, s3, DeleteObjects, s3://local, wordcount/counts/1, may not call s3:DeleteObject",
    "ingest, s3, PutObjectAcl, s3://local, wordcount/counts/1, /wordcount/counts/1",
    "query, s3, PutObject, file:///bucket, wordcount/1, query may not call s3:PutObject",
    "ingest, sqs, SendMessageBatch, http://queue, '', may not call sqs:SendMessage",
  })
  void aRequestThatTheRoleIsNotGrantedFails(
      String role, String service, String operation, String target, String file, String message)
      throws IOException {
    append(log(role), new Request(service, operation, target, file));

    assertThatThrownBy(new RequestAudit(folder.toString())::check).hasMessageContaining(message);
  }

  @Test
  void aDenialFailsOnlyTheCheckThatFollowsIt() throws IOException {
    RequestAudit audit = new RequestAudit(folder.toString());
    Path log = log("query");
    assertThatThrownBy(audit::checkSome).hasMessageContaining("Logs with requests");

    append(log, new Request("dynamodb", "PutItem", "state", ""));
    assertThatThrownBy(audit::check).hasMessageContaining("PutItem");

    append(log, new Request("dynamodb", "BatchGetItem", "state", ""));
    append(log, new Request("s3", "GetObject", "s3://local", "wordcount/counts/1"));
    Files.writeString(log, "{\"service\":\"half a li", APPEND);
    audit.checkSome();
  }

  private Path log(String role) throws IOException {
    Path app = Path.of(System.getProperty("tine.checkout"), "examples/wordcount/target");
    Path log = Files.createFile(folder.resolve("log"));
    append(
        log,
        new Start(
            Wire.JSON.readTree(app.resolve(TopologyDescription.FILE).toFile()),
            Map.of(
                Variables.HANDLER, role,
                Variables.STATE_TABLE, "state",
                Variables.BUCKET, "file:///bucket",
                Variables.STORES, "counts=s3://local",
                Variables.OUTBOX_QUEUE, "http://queue")));
    return log;
  }

  private static void append(Path log, Object line) throws IOException {
    Files.writeString(log, Wire.JSON.writeValueAsString(line) + "\n", APPEND);
  }
}
