package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** What the build puts into function.zip. */
@DisabledIfSystemProperty(
    named = "tine.native",
    matches = "true",
    disabledReason = "A native package has no jars")
class PackageIT {
  @Test
  void theFunctionsHaveTheModelWithoutItsTestKit() throws IOException {
    List<String> files = inJars(Tine.CHECKOUT.resolve("examples/wordcount/target/function.zip"));

    assertThat(files)
        .contains("dev/tine/Topology.class")
        .noneMatch(file -> file.matches("dev/tine/(testing|internal/sim)/.+"));
  }

  private static List<String> inJars(Path function) throws IOException {
    List<String> files = new ArrayList<>();
    try (ZipFile zip = new ZipFile(function.toFile())) {
      for (ZipEntry jar : zip.stream().filter(file -> file.getName().contains("tine-")).toList()) {
        try (ZipInputStream in = new ZipInputStream(zip.getInputStream(jar))) {
          for (ZipEntry file = in.getNextEntry(); file != null; file = in.getNextEntry()) {
            files.add(file.getName());
          }
        }
      }
    }
    return files;
  }
}
