package dev.tine.examples.wordcount;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.testing.LocalDriver;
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
}
