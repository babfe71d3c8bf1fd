package dev.tine.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
  private static final List<String> SOURCES =
      Checkout.files(".java").stream()
          .filter(file -> !file.toString().contains("resources"))
          .map(Checkout::read)
          .map(ManualTest::squeezed)
          .toList();

  static Stream<Path> pages() {
    return Checkout.files(".md").stream()
        .map(Checkout.ROOT::relativize)
        .filter(page -> !page.toString().contains("resources"));
  }

  /** A snippet may leave code out with a line of {@code // ...}. */
  @ParameterizedTest
  @MethodSource("pages")
  void everyJavaSnippetIsCodeThatTheBuildCompiles(Path page) {
    assertThat(matches("(?s)```java\n(.*?)```", Checkout.read(page)))
        .filteredOn(snippet -> SOURCES.stream().noneMatch(source -> holds(source, snippet)))
        .as("snippets in no source file")
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkWithinTheProjectLeadsSomewhere(Path page) {
    for (String link : matches("]\\((?!https?:)([^) ]+)\\)", prose(page))) {
      String[] parts = link.split("#", -1);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(Checkout.ROOT.resolve(target)).as(link).exists();
      if (parts.length > 1) {
        assertThat(anchors(target)).as(link).contains(parts[1]);
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() {
    assertThat(Checkout.read(Path.of("README.md")))
        .contains(
            pages()
                .filter(page -> page.startsWith("docs"))
                .map(page -> "(docs/" + page.getFileName() + ")")
                .toList());
  }

  private static boolean holds(String source, String snippet) {
    int from = 0;
    for (String piece : snippet.split("(?m)^ *// \\.\\.\\.$", -1)) {
      String code = squeezed(piece);
      from = source.indexOf(code, from);
      if (from < 0) {
        return false;
      }
      from += code.length();
    }
    return true;
  }

  /** Without line breaks and indentation, which the formatter chooses by a statement's depth. */
  private static String squeezed(String code) {
    return code.lines().map(String::strip).collect(joining()).replace(" ", "");
  }

  private static List<String> anchors(Path page) {
    return matches("(?m)^#+ (.+)$", prose(page)).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) {
    return Checkout.read(page).replaceAll("(?s)```.*?```", "");
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
