package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class DemoIT {
  @Test
  void theDemoKillsIngestBetweenTwoWritesAndStillAnswersSix() throws IOException {
    String story = Tine.run(Tine.command("demo")).success();

    String halfWritten = story.substring(story.indexOf("\n3. "), story.indexOf("\n4. "));
    String replayed = story.substring(story.indexOf("\n4. "));
    assertThat(story).containsPattern("After 9 cell writes, the function \\(process [1-9]\\d*\\)");
    assertThat(halfWritten.lines().filter(row -> row.contains(" NO "))).hasSize(9);
    assertThat(halfWritten).contains("still answers [[5]]");
    assertThat(replayed.lines().filter(row -> row.matches(".* 2 +yes .*"))).hasSize(12);
    assertThat(replayed).doesNotContain(" NO ").endsWith("\n[[6]]");
  }
}
