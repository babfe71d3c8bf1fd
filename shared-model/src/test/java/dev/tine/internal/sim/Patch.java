package dev.tine.internal.sim;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A change to one place in the engine's source, which is never written to disk.
 *
 * @param file a class's path under dev/tine/internal
 * @param old the text to replace, in which a space stands for any white space
 */
record Patch(String file, String old, String replacement) {
  Path path() {
    return Path.of("src/main/java/dev/tine/internal", file + ".java");
  }

  String source() throws IOException {
    String words =
        Arrays.stream(old.split(" ", -1)).map(Pattern::quote).collect(Collectors.joining("\\s*"));
    Matcher places = Pattern.compile(words).matcher(Files.readString(path()));
    if (places.results().count() != 1) {
      throw new IllegalStateException(
          "%s no longer has `%s` exactly once. Change the patch to break the same rule."
              .formatted(file, old));
    }
    return places.replaceFirst(Matcher.quoteReplacement(replacement));
  }
}
