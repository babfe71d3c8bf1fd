package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people have them, sent to the metering example. */
@Shares("metering")
class InputIT {
  private final RunningStack stack;

  private final String customer = Words.unused();
  @TempDir Path directory;

  InputIT(RunningStack stack) {
    this.stack = stack;
  }

  @AfterEach
  void leaveNoDeadLetters() throws IOException {
    if (pending() > 0) {
      stack.tine("dead-letters", "discard", "--all").success();
    }
  }

  private String event(Object quantity) {
    return """
        {"id":"%s","customer":"%s","meter":"files","quantity":%s,"user":"u","time":"2026-03-15T00:00:00Z"}"""
        .formatted(UUID.randomUUID(), customer, quantity);
  }

  private String billed() {
    return json(stack.post("/drpc/invoice", customer + " 2026-03")).requiredAt("/0/1").asText();
  }

  private int pending() {
    return json(stack.get("/status")).path("deadLetters").asInt();
  }

  private String fileOf(int good, int bad) throws IOException {
    List<String> lines = new ArrayList<>(Stream.generate(() -> event(1)).limit(good).toList());
    lines.addAll(Collections.nCopies(bad, "{\"id\":"));
    return Files.write(directory.resolve("usage.jsonl"), lines).toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "kinesis", "sqs", "sqs-fifo"})
  void aZippedFileInMixedFramingsCountsEachEventByEveryRoute(String via) throws IOException {
    String text =
        String.join(
            "\n",
            "[" + event(1) + "," + event("\"lots\"") + "," + event(2) + "]",
            "[]",
            json(event(4)).toPrettyString(),
            event(8).substring(0, 60),
            event(16) + event(32));
    Path file = directory.resolve("usage.json.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(text.getBytes(UTF_8));
    }

    assertThat(stack.tine("send", "usage", file.toString(), "--via", via).withDeadLetters())
        .startsWith("Committed 7 records.");

    assertThat(billed()).isEqualTo("55");
    assertThat(pending()).isEqualTo(2);
  }

  @Test
  void aMessageFromAShardOrAQueueMayHoldManyEvents() {
    RawEvents raw = new RawEvents(stack, "usage");

    raw.deliver(List.of(raw.record(1, "[" + event(1) + "," + event(2) + "]")));
    raw.deliver(List.of(raw.message(UUID.randomUUID(), event(4) + event(8))));

    assertThat(billed()).isEqualTo("15");
    assertThat(pending()).isZero();
  }

  @Test
  void aSpreadsheetsCsvFillsTheFieldsOfTheRecord() throws IOException {
    String text =
        """
        \uFEFFID;Customer;Meter;Amount;User;Time\r
        %1$s-1;%1$s;files;1.250,75;"Léa; Ost";2026-03-01T10:00:00Z\r
        %1$s-2;%1$s;files;1,2345678901234567E-09;u;2026-03-01T10:00:00Z\r
        """
            .formatted(customer);
    String file = Files.writeString(directory.resolve("export.csv"), text).toString();

    assertThat(stack.tine("send", "usage", file).complaint()).contains("Amount=quantity");
    stack.tine("send", "usage", file, "--column", "Amount=quantity").success();

    assertThat(billed()).isEqualTo("1250.7500000012345678901234567");
  }

  @Test
  void aCostReportGoesInWithTheOptionsThatItsRefusalsName() throws IOException {
    String text = "Item,Start,Cost,Account\n7,01/04/2026 01:00,2.5,-\n7,31/03/2026 09:00,4,b\n";
    String file = Files.writeString(directory.resolve("cost.csv"), text).toString();

    stack
        .tine(
            "send",
            "usage",
            file,
            "--set=id=" + customer + "/{Item}/{#}",
            "--set=customer=" + customer,
            "--set=meter=cost",
            "--set=user=of {Item}{Account}",
            "--column=Cost=quantity",
            "--column=Start=time",
            "--time-format=dd/MM/yyyy HH:mm",
            "--zone=Europe/Berlin",
            "--null=-")
        .success();

    assertThat(billed()).isEqualTo("6.5");
  }

  @Test
  void theShareOfFailuresIsJudgedOverTheWholeFile() throws IOException {
    Tine.Exit send = stack.tine("send", "usage", fileOf(1_000, 12));

    assertThat(send.withDeadLetters()).startsWith("Committed 1012 lines. Dead letters: 12;");
    assertThat(send.err()).contains("Dead letter from line 1001: ").hasLineCount(5);
    assertThat(billed()).isEqualTo("1000");
  }

  @Test
  void aFileThatMostlyFailsIsRefusedThoughNoRequestOfItFailsEnough() throws IOException {
    // The first request has 100 good lines and 900 bad ones, and the second 900 bad ones.
    Tine.Exit send = stack.tine("send", "usage", fileOf(100, 1_800));

    assertThat(send.status()).isOne();
    assertThat(send.err())
        .contains(
            "of 1900 records fail",
            "stopped at lines 1001 to 1900",
            "100 were counted, and 900 were not");
    assertThat(pending()).isEqualTo(900);
  }

  @Test
  void aFilterNarrowsTheListAndTheDiscardOfDeadLetters() throws IOException {
    json(
        stack.post(
            "/streams/usage", event("\"lots\"") + "\n" + event(1).replace("2026-", "2926-")));

    assertThat(
            stack.tine("dead-letters", "--json", "--stream", "usage", "--cause", "AHEAD").success())
        .hasLineCount(1)
        .contains("2926");
    assertThat(stack.tine("dead-letters", "discard", "--all", "--stream", "other").success())
        .isEqualTo("Discarded 0 of 0.");
    assertThat(stack.tine("dead-letters", "discard", "--all", "--cause", "ahead").success())
        .isEqualTo("Discarded 1 of 1.");
    assertThat(json(stack.get("/dead-letters")).findValuesAsText("cause"))
        .singleElement()
        .asString()
        .contains("quantity");
  }
}
