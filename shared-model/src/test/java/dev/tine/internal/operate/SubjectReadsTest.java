package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.FEBRUARY;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.State;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.rig.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/** The events of one subject, and a reader who is held to one. */
class SubjectReadsTest {
  @Test
  void everyAppliedRecordIsListedOnceWithItsOriginalText() {
    Billing billing = new Billing(Place.RUNS);
    List<String> records = new ArrayList<>();
    for (int batch = 0; batch < 60; batch++) {
      int first = 50 * batch;
      List<String> some =
          IntStream.range(first, first + 50)
              .mapToObj(n -> " " + use("Zoë #1", n, 1 + n % 3))
              .toList();
      List<Message> messages = billing.rig.next(some);
      billing.rig.ingest(messages);
      billing.rig.ingest(messages);
      records.addAll(some);
    }
    billing.rig.dieBefore(Rig::isCommit, billing.rig.next(use("Zoë #1", -1, 3)));

    assertThat(
            billing.events("Zoë #1").stream().map(event -> event.get("record").asText()).sorted())
        .containsExactlyElementsOf(records.stream().sorted().toList());
    assertThat(
            Rig.pages(
                cursor ->
                    billing
                        .rig
                        .queries
                        .history()
                        .events("Zoë #1", FEBRUARY.toString(), "2026-03-10T00:00:00Z", cursor)))
        .hasSize(1_000)
        .allMatch(event -> event.get("time").asText().startsWith("2026-02"));
  }

  @Test
  void aRecordThatCannotBeFiledIsADeadLetter() {
    Billing billing = new Billing(Place.RUNS);
    String large = use("acme", 1, 3);

    billing.rig.send(
        use(" ", 1, 3),
        large + " ".repeat(Limits.HISTORY_RECORD_BYTES - large.length() + 1),
        large + " ".repeat(Limits.HISTORY_RECORD_BYTES - large.length()));

    assertThat(billing.rig.deadLetters())
        .map(letter -> letter.get("cause").asText())
        .satisfiesExactly(
            cause -> assertThat(cause).contains("subject is missing"),
            cause -> assertThat(cause).contains("limit"));
    assertThat(billing.events("acme")).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "CACHE")
  void aReaderWhoIsHeldToASubjectGetsNoOthersKeys(Place place) {
    Billing billing = new Billing(place);
    List<String> others =
        List.of("acme2", "acm", "ACME", "acme ", "acme#", "acme$23", "acme\0", "acme\",\"x");
    billing.rig.send(use("acme", 5, 3));
    others.forEach(other -> billing.rig.send(use(other, 777, 3)));
    QueryReplies held = billing.rig.queries.heldTo("acme");

    assertThat(held.drpc("months", "acme")).isEqualTo("[[\"5 false\"]]");
    assertThat(held.drpc("users", "large")).isEqualTo("[[\"acme\"]]");
    for (String other : others) {
      assertStops(() -> held.drpc("months", other), Kind.FORBIDDEN, "own subject");
      assertStops(() -> held.keys("peak", List.of("acme", other)), Kind.FORBIDDEN, "own subject");
    }
    assertStops(() -> held.drpc("all", State.GLOBAL), Kind.FORBIDDEN, "no subject");
    assertStops(() -> held.export("credits", null), Kind.FORBIDDEN, "own subject");
    assertStops(
        () -> held.range("credits", List.of(), null, null, null), Kind.FORBIDDEN, "'credits'");
  }
}
