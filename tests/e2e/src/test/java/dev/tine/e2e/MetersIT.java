package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file of meters, from the unpacked archive, where nothing can be compiled. */
@OwnStack
@Tag("slow")
class MetersIT {
  private static final String QUERY = "/api/v1/meters/tokens/query?subject=acme";

  @TempDir Path directory;

  @Test
  void aChangedMeterFillsItselfAndIsNeverShort() throws IOException, InterruptedException {
    String name = "tine-" + System.getProperty("tine.version");
    Path archive = Tine.CHECKOUT.resolve("infra/distribution/target").resolve(name + ".tar");
    Tine.run(new ProcessBuilder("tar", "-xf", archive.toString(), "-C", directory.toString()))
        .success();
    Path tine = directory.resolve(name).resolve("tine");
    Path project = directory.resolve("my usage");
    Path file = project.resolve("meters.yaml");
    Tine.run(Tine.command(tine, "new", "--meters", project.toString())).success();
    String written = Files.readString(file);
    String[] data = {"--data", directory.resolve("data").toString()};
    try (RunningStack stack = new RunningStack(tine, file, data)) {
      for (String stream : new String[] {"customers", "events"}) {
        stack.tine("send", stream, project.resolve(stream + ".jsonl").toString()).success();
      }
      assertThat(tokens(stack.get(QUERY))).isEqualTo(8_500_000);
    }

    Files.writeString(file, written.replace("[false, \"\"]", "[yes, no]"));
    assertThat(Tine.run(Tine.command(tine, "check", file.toString())).complaint())
        .contains("meters.yaml: Line 13: yes may be a boolean or text.");
    Files.writeString(file, written.replace("[false, \"\"]", "[true, false, \"\"]"));

    try (RunningStack stack = new RunningStack(tine, file, data)) {
      Instant deadline = Instant.now().plus(Tine.PATIENCE);
      while (!RunningStack.json(stack.get("/status")).path("incomplete").isEmpty()) {
        HttpResponse<String> early = stack.get(QUERY);
        if (early.statusCode() != 409) {
          assertThat(tokens(early)).isEqualTo(12_500_000);
        }
        assertThat(Instant.now()).isBefore(deadline);
        Thread.sleep(100);
      }
      assertThat(tokens(stack.get(QUERY))).isEqualTo(12_500_000);
      stack.tine("close", "--before", "2026-04-01T00:00:00Z").success();
      assertThat(stack.tine("outbox", "acme").success()).contains("\"amount\":\"30.00\"");
    }
    assertSynthesizes(directory.resolve(name), file);
  }

  private static long tokens(HttpResponse<String> reply) {
    return RunningStack.json(reply).at("/data/0/value").asLong();
  }

  /** Runs the app as the archive's script has the CDK's command line do it. */
  private void assertSynthesizes(Path home, Path file) throws IOException {
    Path out = directory.resolve("cdk.out");
    ProcessBuilder app = Tine.command(home.resolve("infra/aws/app"));
    app.environment().put("CDK_OUTDIR", out.toString());
    app.environment().put("CDK_CONTEXT_JSON", "{\"meters\":\"" + file + "\"}");

    Tine.run(app).success();

    assertThat(out.resolve("tine-my-usage.template.json"))
        .content()
        .contains("tineSweep", "/api/v1/events");
  }
}
