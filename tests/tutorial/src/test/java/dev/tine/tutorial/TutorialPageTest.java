package dev.tine.tutorial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TutorialPageTest {
  @Test
  void theFilesOnThePageAreTheOnesThatThisModuleCompilesAndRuns() throws IOException {
    assertThat(Block.allOf(Path.of("../../docs/tutorial.md")))
        .filteredOn(block -> block.language().equals("java"))
        .hasSize(2)
        .allSatisfy(
            block ->
                assertThat(Path.of(block.file().replace("src/main/", "src/test/")))
                    .hasContent(block.text()));
  }
}
