package dev.tine.tutorial;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A fenced block of a Markdown page.
 *
 * @param file the path that the sentence before it ends with, as in "Replace `a/B.java`:", or null
 */
record Block(String file, String language, String text) {
  private static final Pattern FENCED =
      Pattern.compile("(?ms)(?:`([^`\\s]+)`:\n\n)?^```(\\w+)\n(.*?)^```$");

  static List<Block> allOf(Path page) throws IOException {
    return FENCED
        .matcher(Files.readString(page))
        .results()
        .map(match -> new Block(match.group(1), match.group(2), match.group(3)))
        .toList();
  }
}
