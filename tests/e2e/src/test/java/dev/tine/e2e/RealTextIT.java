package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Counts the start of Tine's own sources, as a text with all the oddities of a real one. */
@ExtendWith(WordCountStack.class)
class RealTextIT {
  private static final int LINES = 3_000;
  private static final String SPACES =
      " \t\n\u000b\f\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
          + "\u2009\u200a\u2028\u2029\u202f\u205f\u3000";

  @Test
  void everyRouteCountsEveryWordOnceAndARestartChangesNothing(
      RunningStack stack, @TempDir Path directory) throws IOException {
    List<String> lines = text();
    Path file = Files.write(directory.resolve("a text.txt"), lines);
    long records = lines.stream().filter(line -> !line.isBlank()).count();
    Map<String, Long> expected = new HashMap<>(Words.exported(stack));

    for (String via : List.of("http", "kinesis", "sqs", "sqs-fifo")) {
      assertThat(stack.tine("send", "sentences", file.toString(), "--via", via).success())
          .startsWith("Committed " + records + " lines.");
      count(lines, expected);
      assertThat(Words.exported(stack)).as(via).isEqualTo(expected);
    }

    stack.close();
    stack.start();

    // A shard is in order, so once this is committed, so is anything that was delivered again.
    assertThat(stack.tine("send", "sentences", file.toString(), "--via", "kinesis").success())
        .startsWith("Committed " + records + " lines.");
    count(lines, expected);
    assertThat(Words.exported(stack)).as("after a restart").isEqualTo(expected);
    assertThat(stack.tine("query", "words", "the", "of").success())
        .isEqualTo("[[" + (expected.get("the") + expected.get("of")) + "]]");
  }

  @Test
  void aKilledStackLeavesNoProcessAndLosesNoCount(RunningStack stack) throws IOException {
    String word = Words.unused();
    stack.send("sentences", "kinesis", List.of(word, word));
    stack.send("sentences", "sqs", List.of(word));
    List<ProcessHandle> children = stack.process().descendants();

    stack.process().kill();

    assertThat(children).isNotEmpty();
    Processes.awaitEnd(children);
    stack.start();
    assertThat(Words.total(stack, word)).isEqualTo(3);
  }

  private static List<String> text() throws IOException {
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
  private static void count(List<String> lines, Map<String, Long> counts) {
    StringTokenizer words = new StringTokenizer(String.join("\n", lines), SPACES);
    while (words.hasMoreTokens()) {
      counts.merge(words.nextToken(), 1L, Long::sum);
    }
  }
}
