package dev.tine.internal.sim;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Changes to one file of the engine's source, which are never written to disk.
 *
 * @param file a class's path under dev/tine/internal
 * @param edits in turn, a text to replace and its replacement. In the former, a space stands for
 *     any white space.
 */
record Patch(String file, List<String> edits) {
  Patch(String file, String... edits) {
    this(file, List.of(edits));
  }

  Path path() {
    return Path.of("src/main/java/dev/tine/internal", file + ".java");
  }

  String source() throws IOException {
    String source = Files.readString(path());
    for (int i = 0; i < edits.size(); i += 2) {
      source = replace(source, edits.get(i), edits.get(i + 1));
    }
    return source;
  }

  private String replace(String source, String old, String replacement) {
    String words =
        Arrays.stream(old.split(" ", -1)).map(Pattern::quote).collect(Collectors.joining("\\s*"));
    Matcher places = Pattern.compile(words).matcher(source);
    if (places.results().count() != 1) {
      throw new IllegalStateException(
          "%s no longer has `%s` exactly once. Change the patch to break the same rule."
              .formatted(file, old));
    }
    return places.replaceFirst(Matcher.quoteReplacement(replacement));
  }
}
