package dev.tine.local.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.emulators.internal.SetupException;
import dev.tine.local.internal.runtime.App;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class AppBuildTest {
  private static final String MAVEN =
      """
      echo "$*" >> builds
      mkdir -p target
      case "$*" in *-Pnative*) kind=native ;; *) kind=jvm ;; esac
      cp $kind.zip target/function.zip
      echo '{"name":"job","parallelism":1,"streams":["s"]}' > target/tine-topology.json
      """;

  @TempDir Path home;
  private Path app;

  @BeforeEach
  void writeAProject() throws IOException {
    app = home.resolve("my job");
    Files.createDirectories(app.resolve("src/main"));
    Files.writeString(app.resolve("src/main/Job.java"), "");
    Files.writeString(app.resolve("pom.xml"), "");
    Files.writeString(app.resolve("mvnw"), MAVEN);
    zip("jvm.zip", "Job.class");
    zip("native.zip", "bootstrap");
  }

  private void zip(String name, String entry) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(app.resolve(name)))) {
      zip.putNextEntry(new ZipEntry(entry));
    }
  }

  private App ensure(boolean wantNative) throws IOException {
    return new AppBuild(app, home, new PrintWriter(new StringWriter())).ensure(wantNative);
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(app.resolve("builds"));
  }

  @Test
  void aPackageIsBuiltWhenMissingOrStaleAndNotOtherwise() throws IOException {
    assertThat(ensure(false).topology().name()).isEqualTo("job");
    ensure(false);
    assertThat(builds()).hasSize(1);

    Files.setLastModifiedTime(
        app.resolve("src/main/Job.java"), FileTime.from(Instant.now().plusSeconds(60)));
    ensure(false);
    assertThat(builds()).hasSize(2);
  }

  @Test
  void aJvmPackageIsBuiltAgainWhenTheBinaryIsWanted() throws IOException {
    assertThat(ensure(false).isNative()).isFalse();
    assertThat(ensure(true).isNative()).isTrue();
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aBuildShowsProgressWhileMavenIsSilent() throws IOException {
    Files.writeString(app.resolve("mvnw"), "until [ -e shown ]; do sleep 0.1; done\n" + MAVEN);
    StringWriter said = new StringWriter();
    PrintWriter err =
        new PrintWriter(said) {
          @Override
          public void flush() {
            if (said.toString().contains("seconds of building")) {
              app.resolve("shown").toFile().mkdir();
            }
          }
        };

    assertThat(new AppBuild(app, home, err).ensure(true).isNative()).isTrue();

    assertThat(said.toString()).containsPattern("takes minutes\\R\\d+ seconds of building");
  }

  @Test
  void aFailedBuildShowsWhatMavenSaid() throws IOException {
    Files.writeString(app.resolve("mvnw"), "echo 'Job.java:3: cannot find symbol'; exit 1");
    assertThatThrownBy(() -> ensure(false))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("cannot find symbol");
  }
}
