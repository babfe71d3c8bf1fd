package dev.tine.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * A program written against one release works in every later one. The released listing changes only
 * when there is a new release.
 */
class PublicApiTest {
  private static final Path ADDED = Path.of("src/test/resources/api/added.txt");

  private static List<String> released;
  private static SortedSet<String> now;

  @BeforeAll
  static void list() throws IOException {
    released = Files.readAllLines(ADDED.resolveSibling("released.txt"));
    now = ApiListing.of(Checkout.classDirectories("shared-model", "functions", "infra"));
  }

  @Test
  void nothingThatWasReleasedIsBroken() {
    assertThat(released).isNotEmpty();
    assertThat(ApiBreaks.between(released, now)).isEmpty();
  }

  @Test
  void everyAdditionIsRecorded() throws IOException {
    List<String> added = now.stream().filter(line -> !released.contains(line)).toList();
    if (Boolean.getBoolean("tine.api.record")) {
      Files.write(ADDED, added);
    }

    assertThat(added)
        .as("The additions in %s. If you mean these, run again with -Dtine.api.record", ADDED)
        .containsExactlyInAnyOrderElementsOf(Set.copyOf(Files.readAllLines(ADDED)));
  }

  @Test
  void nothingPublicNamesAnInternalType() {
    assertThat(now).isNotEmpty().noneMatch(line -> line.contains(".internal."));
  }
}
