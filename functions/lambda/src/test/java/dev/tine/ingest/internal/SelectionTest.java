package dev.tine.ingest.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.json.Json;
import dev.tine.internal.store.Bytes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
  @Test
  void takesIdsAndAnOptionalDryRun() {
    Selection rehearsal =
        new Selection(Bytes.of("\uFEFF{\"dryRun\":true,\"ids\":[\"a\"]}\r\n"), true);

    assertThat(rehearsal.ids()).containsExactly("a");
    assertThat(rehearsal.dryRun()).isTrue();
    assertThat(new Selection(Bytes.of("{\"ids\":[]}"), true).dryRun()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | {"ids":[],"dryrun":true}   | not 'dryrun'
          true  | {"ids":[],"dryRun":"true"} | /dryRun must be true or false
          false | {"ids":[],"dryRun":true}   | takes ids, but not 'dryRun'
          true  | {}                         | must list dead letters
          true  | ids=a                      | not valid JSON
          """)
  void nothingDoubtfulIsTakenForARealRun(boolean mayRehearse, String body, String cause) {
    assertThatThrownBy(() -> new Selection(Bytes.of(body), mayRehearse))
        .isInstanceOf(TineException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void oneIdPastTheLimitIsTooLarge() {
    List<String> ids = Collections.nCopies(Limits.DEAD_LETTERS_PER_REQUEST + 1, "id");

    assertThatThrownBy(() -> new Selection(Bytes.of(Json.write(Map.of("ids", ids))), true))
        .hasMessageContaining("the limit is " + Limits.DEAD_LETTERS_PER_REQUEST);
  }
}
