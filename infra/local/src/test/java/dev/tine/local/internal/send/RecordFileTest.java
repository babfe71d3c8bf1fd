package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.Limits;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.sources.Via;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordFileTest {
  private static final String CLEAN = "naïve café\n单词 🙂\n";

  private static List<RecordFile.Chunk> chunks(byte[] bytes, Charset encoding, Via via, int most)
      throws IOException {
    List<RecordFile.Chunk> chunks = new ArrayList<>();
    try (TextFile text = TextFile.read(new ByteArrayInputStream(bytes), encoding, true);
        RecordFile file = RecordFile.of(text, new Format.Lines(), via)) {
      file.forEachChunk(most, 20, chunks::add);
    }
    return chunks;
  }

  private static List<String> records(byte[] bytes, Charset encoding, Via via) throws IOException {
    return chunks(bytes, encoding, via, 100).stream().flatMap(c -> c.records().stream()).toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "\ufeffnaïve café\r\n单词 🙂\r\n",
        "naïve café\r单词 🙂",
        "\n\nnaïve café\n \t\n\f\n单词 🙂\n\n",
        "\ufeffnaïve café\n\ufeff单词 🙂\n"
      })
  void howAFileWasSavedDoesNotChangeItsRecords(String text) throws IOException {
    assertThat(records(text.getBytes(UTF_8), UTF_8, Via.SQS))
        .containsExactly("naïve café", "单词 🙂");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
    byte[] bytes = ("\ufeff" + CLEAN).getBytes(Charset.forName(encoding));
    assertThat(records(bytes, UTF_8, Via.HTTP)).containsExactly("naïve café", "单词 🙂");
  }

  @Test
  void anotherEncodingIsRefusedAtItsLineUnlessItIsNamed() throws IOException {
    Charset windows = Charset.forName("windows-1252");
    byte[] bytes = ("plain\r\n".repeat(5_000) + "café\r\n").getBytes(windows);

    assertThatThrownBy(() -> records(bytes, UTF_8, Via.HTTP))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContainingAll("Line 5001 is not UTF-8", "--encoding", "Nothing was sent");
    assertThat(records(bytes, windows, Via.HTTP)).last().isEqualTo("café");
  }

  @Test
  void utf16WithoutAMarkIsNotTakenForUtf8() {
    assertThatThrownBy(() -> records("plain".getBytes(StandardCharsets.UTF_16LE), UTF_8, Via.HTTP))
        .hasMessageContainingAll("Line 1 has a NUL", "--encoding UTF-16LE");
  }

  @Test
  void theHoleInARotatedLogIsNamed() {
    assertThatThrownBy(() -> records("a\n\0\0b\n".getBytes(UTF_8), UTF_8, Via.HTTP))
        .hasMessageContainingAll("Line 2 has a NUL", "tr -d '\\000'");
  }

  private static byte[] zipped(String... members) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out = new GZIPOutputStream(zipped)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return zipped.toByteArray();
  }

  @Test
  void aGzippedFileIsReadThroughAllItsMembers() throws IOException {
    assertThat(records(zipped("\ufeff" + CLEAN, "more\n"), UTF_8, Via.HTTP))
        .containsExactly("naïve café", "单词 🙂", "more");
  }

  @ParameterizedTest
  @ValueSource(ints = {-12, -1, 3})
  void aGzippedFileThatIsCutShortOrGoesOnIsRefusedWhole(int change) throws IOException {
    byte[] whole = zipped(CLEAN);

    assertThatThrownBy(() -> records(Arrays.copyOf(whole, whole.length + change), UTF_8, Via.HTTP))
        .hasMessageContainingAll("cut short or damaged", "Nothing was sent");
  }

  @Test
  void charactersThatLookLikeTheMarkOfABadByteAreText() throws IOException {
    String text = Character.toString(0x10000) + "\ufffd";
    assertThat(records(text.getBytes(UTF_8), UTF_8, Via.HTTP)).containsExactly(text);
  }

  @Test
  void anEndlessLineIsRefusedAtTheLimit() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }
        };
    assertThatThrownBy(() -> TextFile.read(endless, UTF_8, true))
        .hasMessageContaining("over the limit of " + Limits.RECORD_BYTES);
  }

  @Test
  void aControlCharacterIsRefusedForQueuesAlone() throws IOException {
    byte[] bytes = "ok\n\033[1mbold\n".getBytes(UTF_8);
    assertThat(records(bytes, UTF_8, Via.KINESIS)).hasSize(2);
    assertThatThrownBy(() -> records(bytes, UTF_8, Via.SQS_FIFO))
        .hasMessageContaining("Line 2 has a control character");
  }

  @Test
  void anyLinesComeBackWholeAndInOrderHoweverTheyAreSavedAndCut() throws IOException {
    List<String> pieces = List.of("a", "7 ", " ", "\t", "é", "单", "🙂", "\u2028", "\u0085", ",\"");
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<String> lines = new ArrayList<>();
      StringBuilder text = new StringBuilder("\ufeff");
      for (int i = random.nextInt(30); i > 0; i--) {
        String line =
            random
                .ints(random.nextInt(12), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
        lines.add(line);
        text.append(line)
            .append(List.of("\n", "\r\n", "\r", "").get(random.nextInt(i > 1 ? 3 : 4)));
      }
      Charset saved = Charset.forName(List.of("UTF-8", "UTF-16LE", "UTF-16BE").get(seed % 3));

      List<String> read = new ArrayList<>();
      for (RecordFile.Chunk chunk :
          chunks(text.toString().getBytes(saved), UTF_8, Via.HTTP, 1 + random.nextInt(5))) {
        assertThat(chunk.first()).as("seed %d", seed).isEqualTo(read.size());
        read.addAll(chunk.records());
      }

      lines.removeIf(String::isBlank);
      assertThat(read).as("seed %d", seed).isEqualTo(lines);
    }
  }

  @Test
  void chunksAreBoundedAndKnowTheirLines() throws IOException {
    String text = "a\n\nb\nc\n" + "x".repeat(30) + "\nd\n";
    assertThat(chunks(text.getBytes(UTF_8), UTF_8, Via.HTTP, 2))
        .containsExactly(
            new RecordFile.Chunk(0, List.of(1L, 3L), List.of("a", "b")),
            new RecordFile.Chunk(2, List.of(4L), List.of("c")),
            new RecordFile.Chunk(3, List.of(5L), List.of("x".repeat(30))),
            new RecordFile.Chunk(4, List.of(6L), List.of("d")));
  }
}
