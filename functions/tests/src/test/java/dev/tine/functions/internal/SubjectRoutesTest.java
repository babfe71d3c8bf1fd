package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.Gateway.HTTP_API;
import static dev.tine.functions.internal.Events.Gateway.REST_API;
import static dev.tine.functions.internal.Events.body;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The routes that hold a reader to one subject. */
class SubjectRoutesTest {
  /** Each of them is what another becomes if it is decoded, trimmed or folded once too often. */
  private static final List<String> SUBJECTS =
      List.of(
          "acme", "%61cme", "Acme", "acme ", "acme+", "acme%20", "acme#", "acm", "\u00e9",
          "e\u0301");

  private final Functions functions = Meter.functions(1, Functions.inMemory());

  @BeforeEach
  void chargeEachADifferentAmount() {
    SUBJECTS.forEach(subject -> Meter.use(functions, subject, 1 + SUBJECTS.indexOf(subject)));
    Meter.use(functions, "acme/drpc/charged", 99);
  }

  @ParameterizedTest
  @EnumSource
  void aReaderGetsItsOwnKeysAndIsRefusedAllOthers(Events.Gateway gateway) {
    for (String reader : SUBJECTS) {
      String function = "/subjects/" + encoded(reader) + "/drpc/charged";
      for (String asked : SUBJECTS) {
        for (ObjectNode request :
            List.of(gateway.post(function, asked), gateway.get(function + "/" + encoded(asked)))) {
          JsonNode reply = functions.query(request);
          if (asked.equals(reader)) {
            assertThat(body(200, reply).at("/0/1").asInt()).isEqualTo(1 + SUBJECTS.indexOf(reader));
          } else {
            body(403, reply);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReaderListsItsOwnRecordsAndCannotNameAnotherSubject(Events.Gateway gateway) {
    for (String reader : SUBJECTS) {
      String events = "/subjects/" + encoded(reader) + "/events";

      assertThat(body(200, functions.query(gateway.get(events))).findValuesAsText("record"))
          .map(record -> Events.parse(record).get("customer").asText())
          .containsExactly(reader);
      body(400, functions.query(gateway.get(events + "?subject=acme")));
    }
  }

  @Test
  void aStateWithNoSubjectIsClosedToSuchAReader() {
    JsonNode reply = functions.query(HTTP_API.get("/subjects/acme/drpc/everyone"));

    assertThat(body(403, reply).get("detail").asText()).contains("'everyone' has no subject");
  }

  @Test
  void aSubjectWithASlashIsRefusedWhoeverDecodesThePath() {
    String target = "/subjects/acme%2Fdrpc%2Fcharged/events";
    ObjectNode decoded = HTTP_API.get(target);
    decoded.putObject("pathParameters").put("subject", "acme/drpc/charged");

    for (ObjectNode request : List.of(decoded, REST_API.get(target))) {
      assertThat(body(400, functions.query(request)).get("detail").asText()).contains("slash");
    }
  }

  @Test
  void aPathThatTheGatewayHasReadAsAnotherSubjectIsRefused() {
    ObjectNode request = HTTP_API.get("/subjects/acme/events");
    request.putObject("pathParameters").put("subject", "acm");

    body(403, functions.query(request));
  }

  @Test
  void anEmptySubjectIsRefused() {
    body(400, functions.query(HTTP_API.get("/subjects//drpc/charged")));
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
