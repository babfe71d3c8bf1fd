package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.examples.wordcount.WordCount;
import dev.tine.internal.describe.TopologyDescription;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@OwnStack
@DisabledIfSystemProperty(
    named = "tine.native",
    matches = "true",
    disabledReason = "No class can be swapped")
class PoisonIT {
  private static final int MOST_DELIVERIES = 10;

  @TempDir Path app;

  @Test
  void aRecordThatExhaustsTheMemoryOrEndsTheProcessIsADeadLetterAndTheRestCount()
      throws IOException {
    packageTheFaultyWordCount();
    try (RunningStack stack = new RunningStack(app, "--copies=1")) {
      RawEvents shard = new RawEvents(stack, "sentences", Instant.now().minusSeconds(60));

      shard.deliver(around(shard, 1, WordCount.EXHAUSTS_MEMORY));
      List<Map<String, Object>> deadly = around(shard, 4, WordCount.ENDS_THE_PROCESS);
      int deaths = 0;
      while (shard.offer(deadly).headers().firstValue("X-Amz-Function-Error").isPresent()) {
        assertThat(++deaths).isLessThan(MOST_DELIVERIES);
      }

      assertThat(deaths).isPositive();
      assertThat(Words.exported(stack)).isEqualTo(Map.of("before", 2L, "after", 2L));
      assertThat(json(stack.get("/dead-letters")).findValuesAsText("preview"))
          .containsExactlyInAnyOrder(
              "also " + WordCount.EXHAUSTS_MEMORY, "also " + WordCount.ENDS_THE_PROCESS);
      assertThat(json(stack.get("/status")).required("held")).isEmpty();
    }
  }

  private static List<Map<String, Object>> around(RawEvents shard, int first, String poison) {
    return List.of(
        shard.record(first, "before"),
        shard.record(first + 1, "also " + poison),
        shard.record(first + 2, "after"));
  }

  private void packageTheFaultyWordCount() throws IOException {
    Path target = Files.createDirectory(app.resolve("target"));
    for (String file : List.of("function.zip", TopologyDescription.FILE)) {
      Files.copy(
          Tine.CHECKOUT.resolve("examples/wordcount/target").resolve(file), target.resolve(file));
    }
    String name = "/" + WordCount.class.getName().replace('.', '/') + ".class";
    try (FileSystem zip = FileSystems.newFileSystem(target.resolve("function.zip"));
        InputStream faulty = WordCount.class.getResourceAsStream(name)) {
      Files.delete(zip.getPath(name));
      Files.copy(faulty, zip.getPath(name));
    }
  }
}
