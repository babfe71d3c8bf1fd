package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a {@code --data} folder that the billing example of commit 4017d23 wrote. It was sent the
 * sample's customers and events, and an event of an unknown customer. Then acme's 7 tokens were
 * cancelled, and all that ends by 1 March 2026 was closed.
 *
 * <p>The example kept its ids and its history for a hundred years, so that they have expired on no
 * machine. The folder is never made again.
 */
@Tag("slow")
@OwnStack
class ReleasedBillingIT {
  private static final Path FOLDER = Path.of("src/test/resources/released-billing.tar.gz");
  private static final String CHUNK = "822b33ad87c148a0a20a5ba7-2-0ee31894ac003x0-";

  @TempDir Path data;

  @Test
  void itsTotalsIdsRefsEntriesAndDeadLetterAreThere() throws IOException {
    Tine.run(new ProcessBuilder("tar", "-xzf", FOLDER.toString(), "-C", data.toString())).success();

    try (RunningStack stack = new RunningStack("billing", "--data", data.toString())) {
      assertThat(ask(stack, "tokens", "acme 2026-02-28")).isEqualTo("[[\"large\",12],[null,0]]");
      assertThat(ask(stack, "gb-hours", "acme 2026-02-28")).isEqualTo("[[\"1114.5\"]]");
      assertThat(json(stack.get("/events?subject=acme")).get("items"))
          .map(event -> event.get("ref").asText() + " " + event.get("cancelled"))
          .containsExactly(
              CHUNK + "3 false", CHUNK + "2 false", CHUNK + "0 false", CHUNK + "1 true");

      Path sample = Tine.CHECKOUT.resolve("examples/billing/sample/events.jsonl");
      stack.send("events", "sqs", Files.readAllLines(sample).subList(0, 5));
      assertThat(ask(stack, "tokens", "bolt 2026-03-01")).isEqualTo("[[\"small\",85]]");

      stack.send("customers", "http", List.of(BillingRecords.customer("cato", 1, 1_000)));
      assertThat(stack.get("/dead-letters").body()).contains("00-0000000009-000000");
      stack.tine("dead-letters", "replay").success();
      assertThat(ask(stack, "tokens", "cato 2026-03-01")).isEqualTo("[[\"small\",3]]");

      // This is the upgrade step of a state that does not subtract, and whose lookup is now dated.
      stack.tine("rebuild", "users").success();
      json(stack.post("/close?before=2026-03-01T00:00:00Z", ""));
      JsonNode entries = json(stack.get("/outbox")).get("items");
      assertThat(entries)
          .filteredOn(entry -> entry.get("name").asText().startsWith("invoice-"))
          .map(entry -> entry.get("name").asText() + " " + entry.get("value").asText())
          .containsExactlyInAnyOrder("invoice-users 1", "invoice-gb-hours 646.5");
      assertThat(entries)
          .filteredOn(entry -> !entry.get("name").asText().startsWith("invoice-"))
          .map(entry -> entry.get("id").asText() + " " + entry.get("value"))
          .containsExactlyInAnyOrder(
              "bca0478fb9831152f9ab2f883aee1e48 85", "d90bf5f3463e40e998d795ffc6af98c0 5");

      JsonNode erased = json(stack.post("/erase?subject=acme", ""));
      assertThat(erased.get("done").asBoolean()).isTrue();
      LocalServices services = LocalServices.of(json(stack.get("/local/stack")));
      assertThat(String.join("", services.items())).contains("bolt").doesNotContain("acme");
    }
  }

  private static String ask(RunningStack stack, String function, String args) {
    return json(stack.post("/drpc/" + function, args)).toString();
  }
}
