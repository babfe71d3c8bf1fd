package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
  @Test
  void unpackedElsewhereItRunsTheDemoThroughALinkAndBuildsNothing(@TempDir Path directory)
      throws IOException {
    String name = "tine-" + System.getProperty("tine.version");
    Path archive = Tine.CHECKOUT.resolve("infra/distribution/target").resolve(name + ".tar");
    Path elsewhere = Files.createDirectory(directory.resolve("my tools"));
    Tine.run(new ProcessBuilder("tar", "-xf", archive.toString(), "-C", elsewhere.toString()))
        .success();
    Path link =
        Files.createSymbolicLink(directory.resolve("tine"), Path.of("my tools", name, "tine"));

    Tine.Exit demo = Tine.run(Tine.command(link, "demo").directory(directory.toFile()));

    assertThat(demo.success()).contains("killed with SIGKILL").endsWith("\n[[6]]");
    assertThat(demo.err()).doesNotContain("Building");
    assertThat(Tine.run(Tine.command(link, "--version")).success())
        .isEqualTo(name.replaceFirst("-", " "));
    assertThat(elsewhere.resolve(name).resolve("examples/metering/target/function.zip")).exists();
  }
}
