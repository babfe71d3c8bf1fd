package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a {@code --data} folder that the word count of commit 1b803fa wrote. Each route was sent
 * the two lines "ROUTE naïve" and "ROUTE". Then the functions were stopped, and one record
 * "waiting-ROUTE" was left in each queue and in each of the two shards.
 *
 * <p>The folder was written with the clock set back, so that its records are in the past for every
 * machine and its receipts have expired. It is never made again.
 */
@Tag("slow")
@OwnStack
class ReleasedDataIT {
  private static final Path FOLDER = Path.of("src/test/resources/released-data.tar.gz");

  @TempDir Path data;

  @Test
  void itsCountsAreThereItsPollersGoOnAndNewRecordsAddToThem() throws Exception {
    Tine.run(new ProcessBuilder("tar", "-xzf", FOLDER.toString(), "-C", data.toString())).success();

    try (RunningStack stack = new RunningStack("wordcount", "--data", data.toString())) {
      Instant deadline = Instant.now().plus(Tine.PATIENCE);
      while (logged("Records") < 4) {
        assertThat(Instant.now()).as("the waiting records are delivered").isBefore(deadline);
        Thread.sleep(50);
      }
      assertThat(logged("messages"))
          .as("deliveries, with none from before a position")
          .isEqualTo(4);

      for (String via : List.of("http", "kinesis", "sqs", "sqs-fifo")) {
        stack.send("sentences", via, List.of(via));
      }

      assertThat(Words.exported(stack))
          .isEqualTo(
              Map.of(
                  "naïve", 4L,
                  "http", 3L,
                  "kinesis", 3L,
                  "sqs", 3L,
                  "sqs-fifo", 3L,
                  "waiting-kinesis", 2L,
                  "waiting-sqs", 1L,
                  "waiting-sqs-fifo", 1L));
    }
  }

  /** The sum of a figure over the batches that ingest has logged since the stack started. */
  private int logged(String figure) throws IOException {
    String log = Files.readString(data.resolve("functions.log"));
    return log.substring(0, log.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> line.startsWith("{"))
        .map(RunningStack::json)
        .map(batch -> batch.path(figure))
        .mapToInt(JsonNode::asInt)
        .sum();
  }
}
