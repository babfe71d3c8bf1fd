package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Shares("wordcount")
class OperatorIT {
  private final RunningStack stack;
  private final String word = Words.unused();

  OperatorIT(RunningStack stack) {
    this.stack = stack;
  }

  @Test
  void statusShowsTheSameFiguresAsATableAndAsJson() throws IOException {
    long before = json(stack.get("/status")).path("records").asLong();
    RawEvents events = new RawEvents(stack, "sentences");
    events.deliver(events.records(776, 777, word));

    JsonNode status = json(stack.tine("status", "--json").success());

    assertThat(status.path("records").asLong()).isEqualTo(before + 2);
    assertThat(stack.tine("status").success())
        .containsPattern("Topology +wordcount")
        .containsPattern("Records +" + (before + 2) + "\n")
        .containsPattern("Txid +" + status.required("txid") + "\n")
        .containsPattern("stream/sentences +shardId-\\d+ +777 ");
  }

  @Test
  void inspectShowsAKeysValueAndWhereItLies() throws IOException {
    JsonNode commit = json(stack.post("/streams/sentences", word + " " + word));

    assertThat(stack.tine("inspect", "counts", word).success())
        .startsWith(word + " = 2 as of txid ")
        .containsPattern(
            "\n  (2 +%1$s +- +\\d+|%1$s +merge +2)$".formatted(commit.required("txid")));
    assertThat(
            json(stack.tine("inspect", "counts", word, "--json").success()).path("value").asLong())
        .isEqualTo(2);
    assertThat(stack.tine("inspect", "counts", "@" + word).success()).contains("Nothing is stored");
  }

  @Test
  void bothFormatsOfAnExportHoldEveryKeyOverSeveralPages() throws IOException {
    List<String> words = new ArrayList<>(List.of("\"a,b\"" + word, "=1+" + word));
    IntStream.range(0, 1_100).forEach(n -> words.add(word + n));
    stack.send("sentences", "http", words);

    Map<String, Long> lines = Words.exported(stack);
    Tine.Exit csv = stack.tine("export", "counts");

    assertThat(words).allMatch(one -> lines.get(one) == 1);
    CSVFormat format = CSVFormat.RFC4180.builder().setHeader().get();
    Map<String, Long> rows =
        format.parse(new StringReader(csv.success())).stream()
            .collect(
                Collectors.toMap(row -> row.get("key"), row -> Long.valueOf(row.get("value"))));
    assertThat(rows)
        .hasSameSizeAs(lines)
        .containsEntry("\"a,b\"" + word, 1L)
        .containsEntry("'=1+" + word, 1L);
    assertThat(csv.err()).endsWith("Exported " + lines.size() + " keys.\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"export counts", "status"})
  void aReaderThatClosesThePipeGetsNoMessage(String line) throws IOException {
    json(stack.post("/streams/sentences", word));
    Process tine = stack.command(line.split(" ", -1)).start();

    tine.getInputStream().close();

    assertThat(tine.errorReader(UTF_8).lines()).noneMatch(said -> said.startsWith("tine:"));
    assertThat(Tine.await(tine.onExit()).exitValue()).isEqualTo(141);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsReported() throws IOException {
    json(stack.post("/streams/sentences", word));

    Process tine = stack.command("export", "counts").redirectOutput(new File("/dev/full")).start();

    assertThat(tine.errorReader(UTF_8).lines())
        .contains("tine: Could not write all of the output.");
    assertThat(Tine.await(tine.onExit()).exitValue()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "query word cat, words",
    "inspect count cat, counts",
    "export count, counts",
    "export count --format jsonl, counts",
    "send sentence /dev/null, sentences",
    "dead-letters show nonsense, nonsense"
  })
  void aWrongNameGetsOneLine(String line, String hint) throws IOException {
    assertThat(stack.tine(line.split(" ", -1)).complaint()).contains(hint);
  }
}
