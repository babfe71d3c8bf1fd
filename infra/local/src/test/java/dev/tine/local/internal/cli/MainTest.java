package dev.tine.local.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int tine(String line) {
    return Main.run(
        Optional.empty(),
        new PrintWriter(out, true),
        new PrintWriter(err, true),
        line.split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "demo",
        "up",
        "send",
        "query",
        "status",
        "inspect",
        "export",
        "soak",
        "dead-letters",
        "events",
        "rebuild",
        "close",
        "cancel",
        "erase",
        "outbox",
        "dead-letters show",
        "dead-letters replay",
        "dead-letters discard"
      })
  void everyCommandHasHelpWithAnExample(String command) {
    assertThat(tine(command + " --help")).isZero();
    assertThat(out.toString()).contains("Example:", "  tine " + command);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "frobnicate | 2 | frobnicate",
        "send sentences | 2 | FILE",
        "send s f --via pigeon | 2 | sqs-fifo",
        "send s f --encoding klingon | 2 | no encoding named",
        "send s f --via sqs --key k | 2 | --key needs --via http",
        "send s f --key= | 2 | --key is blank",
        "send s no-such-file | 1 | Cannot read no-such-file",
        "send s pom.xml --via sqs --region eu-west-1 | 1 | is for the local stack",
        "status --url localhost:8080 | 2 | is not a URL",
        "up --port 70000 | 2 | --port",
        "up --store s3 | 2 | STATE=KIND",
        "up --store counts= | 2 | STATE=KIND",
        "up --store counts=redis | 2 | cassandra, hdfs, memcached, s3",
        "up --store counts=127.0.0.1:9042 | 2 | The URL of the store of 'counts' is wrong",
        "up --store counts=hdfs://127.0.0.1/tine | 2 | webhdfs://",
        "up --store counts=s3://bucket | 2 | endpoint=http",
        "up --store counts=cassandra://127.0.0.1/tine?secret=login | 2 | secretsEndpoint=http",
        "soak --store counts=redis | 2 | no kind of store",
        "up --app no-such-directory | 1 | There is no directory",
        "up --app src | 1 | has no target/function.zip",
        "dead-letters discard | 2 | either the ids or --all",
        "dead-letters discard typo | 2 | not a dead letter",
        "dead-letters replay typo | 2 | not a dead letter",
        "close | 2 | --before",
        "events acme --from= | 2 | --from is blank",
        "rebuild s --abandon --dry-run | 2 | leave out",
        "query words caf\ufffd | 2 | locale",
      })
  void aMistakeGetsItsCauseAndNoStackTrace(String line, int status, String cause) {
    assertThat(tine(line)).isEqualTo(status);
    assertThat(err.toString()).contains(cause).doesNotContain("\tat ", "Exception");
    assertThat(out.toString()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cassandra://me:hunter2@127.0.0.1/a?b=c", "counts=x://me:hunter2@^"})
  void aWrongStoreIsNotQuotedSinceItMayHoldAPassword(String binding) {
    assertThat(tine("up --store " + binding)).isEqualTo(2);
    assertThat(err.toString()).contains("--store is wrong").doesNotContain("hunter2");
  }

  @Test
  void statusShowsEachHeldSourceWithItsTimesAndItsCauseAsText() throws IOException {
    JsonNode status =
        Wire.JSON.readTree(
            """
            {"held": [
              {"source": "clicks", "shard": "shardId-1", "stream": "events", "cause": "Bad \\u001b[2J.",
               "since": "2026-03-01T10:00:00Z", "until": "2026-03-01T11:00:00Z"},
              {"source": "till", "shard": null, "stream": "sales", "cause": "Too many fail.",
               "since": "2026-03-01T10:05:00Z", "until": null}]}
            """);
    try (LoopbackServer stack = new LoopbackServer(0)) {
      stack.serve(exchange -> Replies.json(exchange, status));

      assertThat(tine("status --url " + stack.url())).isZero();
    }

    assertThat(out.toString().lines())
        .endsWith(
            "Held          clicks shardId-1",
            "  Stream      events",
            "  Since       2026-03-01T10:00:00Z",
            "  Until       2026-03-01T11:00:00Z",
            "  Cause       Bad \\u001b[2J.",
            "",
            "Held          till",
            "  Stream      sales",
            "  Since       2026-03-01T10:05:00Z",
            "  Until       someone acts",
            "  Cause       Too many fail.");
  }

  @Test
  void replayListsEveryPageBeforeItMakesNewLetters() throws IOException {
    List<String> calls = new CopyOnWriteArrayList<>();
    try (LoopbackServer stack = new LoopbackServer(0)) {
      stack.serve(
          exchange -> {
            if (exchange.getRequestMethod().equals("POST")) {
              int ids = Wire.JSON.readTree(exchange.getRequestBody()).path("ids").size();
              calls.add("replay " + ids);
              Replies.json(exchange, Map.of("applied", ids - 1, "deadLetters", 1));
              return;
            }
            calls.add("list");
            List<?> items = Collections.nCopies(60, Map.of("id", "letter"));
            Replies.json(
                exchange,
                calls.size() == 1 ? Map.of("items", items, "cursor", "c") : Map.of("items", items));
          });

      assertThat(tine("dead-letters replay --url " + stack.url())).isEqualTo(1);
    }
    assertThat(calls).containsExactly("list", "list", "replay 100", "replay 20");
    assertThat(out.toString()).startsWith("Applied 118, failed again 2");
  }

  @Test
  void textInATableCannotSteerTheTerminal() {
    assertThat(Grid.text("a\033[2J\nb$1")).isEqualTo("a\\u001b[2J\\u000ab$1");
  }
}
