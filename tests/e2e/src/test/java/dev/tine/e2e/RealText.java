package dev.tine.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.stream.Stream;

/** The start of Tine's own sources, as a text with all the oddities of a real one. */
final class RealText {
  /** More than {@code tine send} puts in one request. */
  private static final int LINES = 1_500;

  private static final String SPACES =
      " \t\n\u000b\f\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
          + "\u2009\u200a\u2028\u2029\u202f\u205f\u3000";

  private RealText() {}

  static List<String> lines() throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(Tine.CHECKOUT.resolve("LICENSE")));
    lines.add("Non\u00a0breaking\u3000spaces, naïve 单词 and 🙂 too");
    try (Stream<Path> files = Files.walk(Tine.CHECKOUT.resolve("shared-model/src/main/java"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".java")).sorted().toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines.subList(0, LINES);
  }

  /** Shares no code, and no regular expression, with the topology. */
  static void count(List<String> lines, Map<String, Long> counts) {
    StringTokenizer words = new StringTokenizer(String.join("\n", lines), SPACES);
    while (words.hasMoreTokens()) {
      counts.merge(words.nextToken(), 1L, Long::sum);
    }
  }
}
