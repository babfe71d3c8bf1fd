package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same word count on each kind of store, with the server that {@code tine up} starts. */
@Tag("server")
@ResourceLock("a large server")
class StoresIT {
  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(strings = {"cassandra", "hdfs", "s3"})
  void aRealTextIsCountedExactlyThroughKillsAndIsThereAfterARestart(String kind)
      throws IOException {
    try (RunningStack stack = up(kind)) {
      Mishaps mishaps = new Mishaps(stack);
      Map<String, Long> expected = countThrough(stack, () -> mishaps.killServer(kind));
      assertThat(Words.exported(stack)).isEqualTo(expected);

      List<ProcessHandle> processes = stack.process().descendants();
      stack.process().kill();
      Processes.awaitEnd(processes);
      stack.start();

      assertThat(Words.exported(stack)).as("after a restart").isEqualTo(expected);
      stack.send("sentences", "sqs", List.of("the end"));
      assertThat(Words.total(stack, "the")).isEqualTo(expected.get("the") + 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cassandra", "hdfs"})
  void aSoakIsExactAndKillsTheServerToo(String kind) throws IOException {
    SoakIT.assertExact("5 kills and 1 of the server, ", "--store", "counts=" + kind);
  }

  @Test
  void memcachedCountsItExactlyTooAndSaysThatARestartHasLostIt() throws IOException {
    try (RunningStack stack = up("memcached")) {
      Map<String, Long> expected = countThrough(stack, new Mishaps(stack)::killFunctions);
      assertThat(Words.lookedUp(stack, expected.keySet())).isEqualTo(expected);
      assertThat(stack.tine("export", "counts", "--format", "jsonl").complaint())
          .contains("memcached", "cannot list keys");

      assertThat(stack.process().stop().err()).contains("keeps nothing on disk");
      stack.start();

      assertThat(stack.tine("query", "words", "the").complaint()).contains("has lost the state");
    }

    // The data remembers the kind of store, so no other can stand in for it as an empty one.
    ProcessBuilder other = command("stores", "counts=webhdfs://127.0.0.1/tine");
    other.command().addAll(List.of("--data", data.toString()));
    assertThat(Tine.run(other).complaint())
        .contains("'memcached', but this deploy declares 'hdfs'");
  }

  @ParameterizedTest
  @CsvSource({
    "stores, count=s3, the states of wordcount are: counts",
    "wordcount, counts=hdfs, Add the dependency dev.tine:tine-hdfs",
    "stores, counts=memcached://127.0.0.1/path, It must not have a path",
  })
  void aStoreThatCannotWorkEndsTheStartWithOneLine(String app, String binding, String cause)
      throws IOException {
    assertThat(Tine.run(command(app, binding)).complaint()).contains(cause);
  }

  private static ProcessBuilder command(String example, String binding) {
    Path app = Tine.CHECKOUT.resolve("examples").resolve(example);
    return Tine.command("up", "--port", "0", "--app", app.toString(), "--store", binding);
  }

  private RunningStack up(String kind) throws IOException {
    return new RunningStack("stores", "--data", data.toString(), "--store", "counts=" + kind);
  }

  /**
   * Sends the text in four parts. The functions die in the second, and the mishap is in the third.
   */
  private static Map<String, Long> countThrough(RunningStack stack, Runnable mishap)
      throws IOException {
    List<String> lines = RealText.lines();
    int quarter = lines.size() / 4;
    Mishaps mishaps = new Mishaps(stack);
    mishaps.send(lines.subList(0, quarter));
    mishaps.sendThrough(lines.subList(quarter, 2 * quarter), mishaps::killFunctions);
    mishaps.sendThrough(lines.subList(2 * quarter, 3 * quarter), mishap);
    // That txid committed before the mishap, so this one waits until all is well.
    mishaps.send(lines.subList(3 * quarter, 3 * quarter + 50));
    stack.send("sentences", "kinesis", lines.subList(3 * quarter + 50, lines.size()));
    Map<String, Long> counts = new HashMap<>();
    RealText.count(lines, counts);
    return counts;
  }
}
