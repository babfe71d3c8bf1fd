package dev.tine.cdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OperationsPageTest {
  private static final Path ROOT = Path.of("../..");

  /** A table row that starts with several words in code quotes. */
  private static final Pattern QUOTED = Pattern.compile("(?m)^\\| `([^`]+ [^`]+)` \\|");

  @Test
  void everyErrorThatThePageQuotesIsOneThatTheCodeGives() throws IOException {
    StringBuilder code = new StringBuilder();
    for (String module : List.of("shared-model", "functions")) {
      try (Stream<Path> paths = Files.walk(ROOT.resolve(module))) {
        for (Path path : paths.filter(OperationsPageTest::isSource).toList()) {
          code.append(Files.readString(path).replaceAll("\"\\s+\\+ \"", ""));
        }
      }
    }
    String page = Files.readString(ROOT.resolve("docs/operations.md"));

    assertThat(QUOTED.matcher(page).results().map(match -> match.group(1)))
        .hasSizeGreaterThan(10)
        .allMatch(words -> code.indexOf(words) >= 0);
  }

  private static boolean isSource(Path path) {
    return path.toString().matches(".*src.main.java.*\\.java");
  }
}
