package dev.tine.conformance.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileNames;
import dev.tine.internal.store.FileStore;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the log relies on, asked of every store of files alike. */
public abstract class FileStoreConformance {
  private static final Bytes CONTENT = Bytes.of("content");

  private FileStore files;

  /** Returns a store that has no files. */
  protected abstract FileStore newStore();

  @BeforeEach
  void startEmpty() {
    files = newStore();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 70_000, 9 << 20})
  void aFileComesBackAsItWasPut(int size) {
    Bytes content = new Bytes(Items.noise(size));

    files.put("a/b/file", content);

    assertThat(content.equals(files.get("a/b/file"))).as("the same bytes").isTrue();
  }

  @ParameterizedTest
  @CsvSource({"0,1", "0,70000", "1,69998", "4096,65536", "69999,1"})
  void aPartOfAFileHasExactlyItsBytes(int from, int length) {
    Bytes content = new Bytes(Items.noise(70_000));
    files.put("a/file", content);

    assertThat(content.slice(from, length).equals(files.get("a/file", from, length))).isTrue();
  }

  @Test
  void aPartThatReachesPastTheEndOfAFileIsAFailure() {
    files.put("a/file", CONTENT);

    assertThatRuntimeException().isThrownBy(() -> files.get("a/file", 3, CONTENT.size()));
  }

  @Test
  void everyAllowedNameIsAFileOfItsOwn() {
    List<String> names =
        List.of("top", "f/Az-09_.x", "f/a..b", "f/" + "n".repeat(FileNames.LONGEST_PART));

    names.forEach(name -> files.put(name, Bytes.of(name)));

    assertThat(names).allSatisfy(name -> assertThat(files.get(name)).isEqualTo(Bytes.of(name)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/a", "a/", "a//b", "../a", "a/.b", "a b", "a?op=x", "é"})
  void anyOtherNameIsRefused(String name) {
    assertThatIllegalArgumentException().isThrownBy(() -> files.put(name, CONTENT));
    assertThatIllegalArgumentException().isThrownBy(() -> files.get(name));
    assertThatIllegalArgumentException().isThrownBy(() -> files.get(name, 0, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> files.list(name + "/"));
    assertThatIllegalArgumentException().isThrownBy(() -> files.delete(List.of(name)));
  }

  @Test
  void aFileThatWasNeverPutIsAbsent() {
    assertThat(files.get("a/file")).isNull();

    files.put("a/other", CONTENT);

    assertThat(files.get("a/file", 0, 1)).isNull();
    assertThat(files.get("a/file")).isNull();
  }

  @Test
  void aFileMayBePutAgainEvenAtOnce() {
    Together.run(4, i -> files.put("a/file", CONTENT));
    files.put("a/file", CONTENT);

    assertThat(files.get("a/file")).isEqualTo(CONTENT);
    assertThat(files.list("a/")).containsExactly("a/file");
  }

  @Test
  void aReaderSeesAllOfAFileOrNoneOfIt() {
    Bytes content = new Bytes(Items.noise(4 << 20));
    AtomicBoolean writing = new AtomicBoolean(true);

    Together.run(
        2,
        i -> {
          if (i == 0) {
            try {
              files.put("a/file", content);
              files.put("a/file", content);
            } finally {
              writing.set(false);
            }
          }
          do {
            Bytes seen = files.get("a/file");
            assertThat(seen == null || seen.equals(content)).as("absent or whole").isTrue();
          } while (writing.get());
        });
  }

  @Test
  void aListingHasTheFilesDirectlyUnderItsFolderInOrder() {
    List.of("a/2", "a/10", "a/b/3", "ab/4", "a.5").forEach(name -> files.put(name, CONTENT));

    assertThat(files.list("a/")).containsExactly("a/10", "a/2");
    assertThat(files.list("a/b/")).containsExactly("a/b/3");
    assertThat(files.list("never/")).isEmpty();
  }

  @Test
  void manyFilesAreAllListedAndAllDeleted() {
    List<String> names = IntStream.range(0, 48).mapToObj("a/%02d"::formatted).toList();
    Together.run(
        4, i -> names.subList(12 * i, 12 * i + 12).forEach(name -> files.put(name, CONTENT)));

    assertThat(files.list("a/")).isEqualTo(names);

    files.delete(names);

    assertThat(files.list("a/")).isEmpty();
  }

  @Test
  void aDeletedFileIsAbsentAndOthersStay() {
    files.put("a/gone", CONTENT);
    files.put("a/kept", CONTENT);

    files.delete(List.of("a/gone", "a/gone", "never/there"));
    files.delete(List.of());

    assertThat(files.get("a/gone")).isNull();
    assertThat(files.list("a/")).containsExactly("a/kept");
  }
}
