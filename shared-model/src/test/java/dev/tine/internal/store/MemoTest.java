package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoTest {
  @Test
  void argumentsWithOneHashEachGetTheirOwnResultAndARepeatIsNotComputed() {
    List<String> computed = new ArrayList<>();
    Memo<String, String> memo =
        new Memo<>(
            4,
            text -> {
              computed.add(text);
              return text + "!";
            });

    assertThat(Stream.of("Aa", "Aa", "BB", "Aa").map(memo))
        .containsExactly("Aa!", "Aa!", "BB!", "Aa!");
    assertThat(computed).containsExactly("Aa", "BB", "Aa");
  }
}
