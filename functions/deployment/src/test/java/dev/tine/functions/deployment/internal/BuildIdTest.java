package dev.tine.functions.deployment.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildIdTest {
  @TempDir Path work;

  @Test
  void aRebuildAtAnotherTimeAndPlaceHasTheSameId() throws IOException {
    assertThat(BuildId.of(List.of(folder("Job.class", "code"), jar(2001, "library"))))
        .isEqualTo(BuildId.of(List.of(folder("Job.class", "code"), jar(2020, "library"))));
  }

  @Test
  void aLibraryIsTheSameWhetherOrNotItIsPackaged() throws IOException {
    assertThat(BuildId.of(List.of(folder("Library.class", "library"))))
        .isEqualTo(BuildId.of(List.of(jar(2001, "library"))));
  }

  @Test
  void anyChangeToAClassAResourceOrALibraryGivesAnotherId() throws IOException {
    Path library = jar(2001, "library");

    assertThat(
            List.of(
                BuildId.of(List.of(folder("Job.class", "code"), library)),
                BuildId.of(List.of(folder("Job.class", "coda"), library)),
                BuildId.of(List.of(folder("rates.csv", "code"), library)),
                BuildId.of(List.of(folder("Job.class", "code"), jar(2001, "librarx"))),
                BuildId.of(List.of(folder("Job.class", "code")))))
        .doesNotHaveDuplicates();
  }

  private Path folder(String name, String content) throws IOException {
    Path folder = Files.createTempDirectory(work, "classes");
    Files.writeString(Files.createDirectory(folder.resolve("app")).resolve(name), content);
    return folder;
  }

  private Path jar(int year, String content) throws IOException {
    Path jar = Files.createTempFile(work, "library", ".jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      put(zip, year, "META-INF/MANIFEST.MF", "Built-In: " + year);
      put(zip, year, "META-INF/maven/a/b/pom.properties", "#" + year);
      put(zip, year, "app/", "");
      put(zip, year, "app/Library.class", content);
    }
    return jar;
  }

  private static void put(ZipOutputStream zip, int year, String name, String content)
      throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(LocalDate.of(year, 1, 1).atStartOfDay());
    zip.putNextEntry(entry);
    zip.write(content.getBytes(UTF_8));
  }
}
