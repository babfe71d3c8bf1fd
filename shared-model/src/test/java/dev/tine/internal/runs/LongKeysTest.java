package dev.tine.internal.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Keys near the limit that start alike, so that a block of 32 KB takes 3 MB once it is decoded. */
class LongKeysTest {
  private static final String STEM = "s#" + "customers/".repeat(99);
  private static final int RUNS = 40;

  @Test
  void manyBlocksOfThemAreReadOnASmallHeap() throws IOException {
    Process reader =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Reader.class.getName())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(reader.getInputStream().readAllBytes(), UTF_8).lines())
        .contains(RUNS + " changes by name", RUNS + " changes in a scan");
  }

  static final class Reader {
    private Reader() {}

    public static void main(String[] args) {
      Shelf shelf = new Shelf(32 << 10);
      List<Row> rows =
          IntStream.range(1_000, 4_000).mapToObj(i -> Shelf.put(STEM + i, 1, "")).toList();
      Layers layers =
          shelf.layers(IntStream.range(0, RUNS).mapToObj(i -> List.of(shelf.write(rows))).toList());
      String key = STEM + 2_000;

      System.out.println(layers.get(List.of(key)).get(key).size() + " changes by name");
      System.out.println(
          layers.scan(Span.startingWith(key)).next().changes().size() + " changes in a scan");
    }
  }
}
