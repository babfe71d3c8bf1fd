package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.Gateway.HTTP_API;
import static dev.tine.functions.internal.Events.body;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Sweep;
import dev.tine.internal.store.Stores;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationRoutesTest {
  private final Stores store = Functions.inMemory();
  private final Functions before = Meter.functions(10, store);
  private final Functions functions = Meter.functions(3, store);

  @BeforeEach
  void chargeAtTheWrongPrice() {
    Meter.use(before, "acme", 5);
    Meter.use(before, "bolt", 20);
  }

  @Test
  void aDryRunShowsWhatARebuildThenDoes() {
    JsonNode changes = post(200, "/rebuild/charged?dryRun=true").get("changes");

    assertThat(changes.findValuesAsText("before")).containsExactlyInAnyOrder("50", "200");
    assertThat(changes.findValuesAsText("after")).containsExactlyInAnyOrder("15", "60");
    assertThat(charged("acme")).isEqualTo(50);
    assertThat(post(200, "/rebuild/charged?dryRun=false").get("done").asBoolean()).isTrue();
    assertThat(charged("acme")).isEqualTo(15);
  }

  @Test
  void aClosedMonthIsFinalHasItsInvoicesAndChangesOnlyWhenReopened() {
    post(200, "/close?before=2025-02-01T01:00:00%2B01:00");

    assertThat(get("/status").get("closedBefore").asText()).isEqualTo(Meter.FEBRUARY);
    assertThat(get("/state/charged/range?prefix=acme").at("/items/0/final").asBoolean()).isTrue();
    assertThat(get("/outbox").findValuesAsText("name"))
        .containsExactlyInAnyOrder("large", "invoice", "invoice");
    assertThat(post(409, "/rebuild/charged").get("detail").asText()).contains("--reopen");
    post(200, "/rebuild/charged?reopen=true");
    assertThat(charged("acme")).isEqualTo(15);
  }

  @Test
  void aDryRunOfACloseShowsItsEntriesAndClosesNothing() {
    JsonNode changes = post(200, "/close?dryRun=true&before=" + Meter.FEBRUARY).get("changes");

    assertThat(changes.findValuesAsText("after")).containsExactlyInAnyOrder("50", "200");
    assertThat(get("/status").get("closedBefore").isNull()).isTrue();
    assertThat(get("/outbox").findValuesAsText("name")).containsExactly("large");
  }

  @Test
  void aCloseWithDeadLettersPendingNeedsForce() {
    body(200, functions.ingest(HTTP_API.post("/streams/uses", "{}")));

    assertThat(post(409, "/close?before=" + Meter.FEBRUARY).get("detail").asText())
        .contains("Dead letters are pending");
    assertThat(post(200, "/close?force=true&before=" + Meter.FEBRUARY).get("done").asBoolean())
        .isTrue();
    assertThat(get("/outbox?subject=acme").findValuesAsText("value")).containsExactly("50");
  }

  @Test
  void aCancelOfWhatOtherCodeCountedNeedsForceAndTheSweepThenFillsTheState() {
    String cancel = "/cancel?ref=" + Meter.anyRef(functions, "acme");

    assertThat(post(409, cancel).get("detail").asText()).contains("nothing has changed");
    assertThat(post(200, cancel + "&force=true").get("uncorrected")).hasToString("[\"charged\"]");
    assertThat(get("/status").get("incomplete")).hasToString("[\"charged\"]");
    functions.ingest(Sweep.EVENT);

    assertThat(get("/drpc/charged/acme")).isEmpty();
    assertThat(charged("bolt")).isEqualTo(60);
  }

  @Test
  void aRecordIsCancelledOnceAndStaysInTheHistory() {
    String ref = Meter.anyRef(functions, "acme");
    Meter.use(functions, "acme", 1);
    post(200, "/rebuild/charged");

    assertThat(post(200, "/cancel?ref=" + ref).get("repeated").asBoolean()).isFalse();
    assertThat(post(200, "/cancel?ref=" + ref).get("repeated").asBoolean()).isTrue();
    assertThat(charged("acme")).isEqualTo(3);
    assertThat(get("/events?subject=acme").findValuesAsText("cancelled"))
        .containsExactlyInAnyOrder("true", "false");
  }

  @Test
  void anEraseTakesOneSubjectAndLogsALineThatDoesNotNameIt() {
    JsonNode reply = post(200, "/erase?subject=bolt");

    assertThat(reply.get("notes").toString()).contains("everyone");
    assertThat(get("/drpc/charged/bolt")).isEmpty();
    assertThat(get("/events?subject=bolt").get("items")).isEmpty();
    assertThat(get("/outbox").get("items")).isEmpty();
    assertThat(charged("acme")).isEqualTo(50);
    assertThat(functions.logLines().toString()).contains("POST /erase").doesNotContain("bolt");
  }

  @Test
  void aRequestThatNamesAnOperationWhichHasEndedDoesNotBeginAnother() {
    String operation = post(200, "/erase?subject=bolt").get("operation").asText();
    Meter.use(functions, "bolt", 1);

    assertThat(post(200, "/erase?subject=bolt&operation=" + operation).get("done").asBoolean())
        .isTrue();
    assertThat(charged("bolt")).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /rebuild/charged?dryRun                    | 400 | dryRun=true
          /rebuild/charged?dryRun=yes                | 400 | dryRun=true
          /rebuild/charged?dry-run=true              | 400 | no parameter 'dry-run'
          /rebuild/charged?abandon=true&dryRun=true  | 400 | leave out dryRun
          /rebuild/charged?abandon=true&freshLookups=true | 400 | leave out dryRun
          /rebuild/charged?force=true                | 400 | no parameter 'force'
          /rebuild/charged?abandon=true              | 409 | No rebuild is running
          /rebuild/charged?operation=next            | 400 | the number that the reply before gave
          /rebuild/charged?operation=77              | 409 | Operation 77
          /rebuild/charge                            | 404 | charged, everyone
          /close                                     | 400 | parameter 'before' is missing
          /close?before=2025-02-01                   | 400 | a time with an offset
          /close?before=2025-02-01T00:00:00+01:00    | 400 | a plus sign is %2B
          /close?before=9000-01-01T00:00:00Z         | 400 | in the future
          /cancel?ref=7                              | 400 | `tine events` lists them
          /erase?subject=                            | 400 | The subject is missing
          /erase?subject=acme&subject=bolt           | 400 | only once
          """)
  void aBadRequestNamesItsCauseAndChangesNothing(String target, int status, String cause) {
    assertThat(post(status, target).get("detail").asText()).contains(cause);
    assertThat(charged("acme")).isEqualTo(50);
    assertThat(get("/status").get("closedBefore").isNull()).isTrue();
  }

  @Test
  void aDryRunThatIsAskedForInTheBodyIsNotTakenForARealOne() {
    JsonNode reply = functions.ingest(HTTP_API.post("/rebuild/charged", "{\"dryRun\":true}"));

    assertThat(body(400, reply).get("detail").asText()).contains("takes no body", "dryRun");
    assertThat(charged("acme")).isEqualTo(50);
  }

  @Test
  void theQueryFunctionServesNoneOfThem() {
    body(404, functions.query(HTTP_API.post("/erase?subject=acme", "")));

    assertThat(charged("acme")).isEqualTo(50);
  }

  private JsonNode post(int status, String target) {
    return body(status, functions.ingest(HTTP_API.post(target, "")));
  }

  private JsonNode get(String target) {
    return body(200, functions.query(HTTP_API.get(target)));
  }

  private long charged(String customer) {
    return get("/drpc/charged/" + customer).at("/0/1").asLong();
  }
}
