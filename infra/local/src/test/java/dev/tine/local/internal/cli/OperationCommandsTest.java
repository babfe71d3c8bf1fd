package dev.tine.local.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.client.internal.Api;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The commands of the history and the operations, against a stack whose replies are scripted. */
class OperationCommandsTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final LoopbackServer stack = new LoopbackServer(0);

  OperationCommandsTest() throws IOException {}

  @AfterEach
  void stop() {
    stack.close();
  }

  /** The last reply is given again and again. An apostrophe stands for a quotation mark. */
  private void script(String... replies) {
    stack.serve(
        exchange -> {
          String reply = replies[Math.min(calls.size(), replies.length - 1)];
          calls.add(exchange.getRequestURI().toString());
          Replies.json(exchange, Wire.JSON.readTree(reply.replace('\'', '"')));
        });
  }

  private int tine(String... args) {
    return Main.run(
        new PrintWriter(out, true),
        new PrintWriter(err, true),
        Stream.concat(Stream.of(args), Stream.of("--url", stack.url().toString()))
            .toArray(String[]::new));
  }

  @Test
  void anOperationIsAskedForByItsNumberOnceItHasOne() {
    script(
        "{'operation':null}",
        "{'operation':7}",
        "{'operation':7,'done':true,'handled':3,'notes':['Backups stay.']}");

    assertThat(tine("erase", "a&b c")).isZero();
    assertThat(calls)
        .containsExactly(
            "/erase?subject=a%26b%20c",
            "/erase?subject=a%26b%20c", "/erase?subject=a%26b%20c&operation=7");
    assertThat(out.toString().lines())
        .containsExactly("Erased 'a&b c'. Items removed: 3.", "Backups stay.");
  }

  @Test
  void anOperationThatKeepsStoppingInOnePlaceIsLeftToBeResumed() {
    script("{'operation':7,'phase':'closing','handled':0,'stopped':'DynamoDB is away.'}");
    Steps steps =
        new Steps(new Api(stack.url(), null), new PrintWriter(err), "entries", Duration.ZERO);

    assertThatThrownBy(() -> steps.finish("/close?before=x"))
        .hasMessageContainingAll("DynamoDB is away.", "again to go on");
  }

  @Test
  void aDryRunPrintsTheChangesOfEveryReply() {
    script(
        "{'operation':7,'changed':1,'changes':[{'key':'a'}]}",
        "{'operation':7,'changed':2,'changes':[{'key':'b'}],'done':true}");

    assertThat(tine("rebuild", "tokens", "--dry-run")).isZero();
    assertThat(out.toString().lines()).containsExactly("{\"key\":\"a\"}", "{\"key\":\"b\"}");
    assertThat(err.toString()).contains("2 keys would change.");
  }

  @Test
  void aDryRunThatHasMissedSomeChangesFails() {
    script("{'operation':7,'changed':5,'changes':[{'key':'b'}],'done':true}");

    assertThat(tine("rebuild", "tokens", "--dry-run")).isEqualTo(1);
    assertThat(err.toString()).contains("5 keys would change.", "Only 1 of them");
  }

  @Test
  void everyPageOfEventsHasTheSameFilterAndNoRecordSteersTheTerminal() throws IOException {
    script("{'items':[],'cursor':'c'}", "{'items':[{'record':'\\u009b2J'}],'cursor':null}");
    String first = "/events?subject=acme&to=2026-04-01T00%3A00%3A00%2B02%3A00";

    assertThat(tine("events", "acme", "--to", "2026-04-01T00:00:00+02:00")).isZero();
    assertThat(calls).containsExactly(first, first + "&cursor=c");
    assertThat(out.toString()).doesNotContain("\u009b");
    assertThat(Wire.JSON.readTree(out.toString()).get("record").asText()).isEqualTo("\u009b2J");
  }

  @Test
  void statusShowsTheCloseAndAnOperationThatHasNotEnded() {
    script(
        "{'closedBefore':'T1','operation':{'kind':'rebuild','target':'tokens','phase':'replaying','started':'T2'}}");

    assertThat(tine("status")).isZero();
    assertThat(out.toString().lines())
        .contains("Closed before T1", "Unfinished    rebuild tokens, replaying, begun at T2");
  }
}
