package dev.tine.examples.wordcount;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Topology;
import dev.tine.testing.FaultSimulation;
import dev.tine.testing.InFiles;
import dev.tine.testing.LocalDriver;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WordCountTest {
  private final LocalDriver driver = new LocalDriver(new WordCount().topology());

  @Test
  void sumsTheCountsOfTheWordsAskedFor() {
    driver.feed(
        "sentences",
        "the cow jumped over the moon",
        "the man went to the store and bought some candy",
        "four score and seven years ago");
    driver.feed("sentences", "how many apples can you eat", "to be or not to be the person");

    assertThat(driver.drpc("words", "cat the dog jumped")).isEqualTo("[[6]]");
    assertThat(driver.drpc("words", "cat")).isEqualTo("[[0]]");
  }

  @Test
  void splitsOnUnicodeWhiteSpaceAndKeepsCaseAndPunctuation() {
    driver.feed("sentences", " The\u00a0the\tthe,\u3000the\r");

    assertThat(driver.state("counts")).isEqualTo(Map.of("The", 1L, "the", 2L, "the,", 1L));
  }

  @Test
  void countsTheSameInMemoryBackedByFilesWhateverTheFaults() {
    LocalDriver inFiles = new LocalDriver(inFiles());
    inFiles.feed("sentences", "the cow", "the moon");

    assertThat(inFiles.drpc("words", "the moon")).isEqualTo("[[3]]");
    FaultSimulation.check(
        WordCountTest::inFiles, "sentences", List.of("the cow", "the moon", "cow"));
  }

  private static Topology inFiles() {
    return InFiles.states(new WordCount().topology(), "counts");
  }
}
