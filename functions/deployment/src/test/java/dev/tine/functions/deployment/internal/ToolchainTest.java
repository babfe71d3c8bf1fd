package dev.tine.functions.deployment.internal;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs({OS.LINUX, OS.MAC})
class ToolchainTest {
  @TempDir Path root;

  @Test
  void withNothingInstalledTheBuildSaysWhatToInstall() {
    assertThatThrownBy(toolchain()::require)
        .hasMessageContainingAll("GRAALVM_HOME", "Docker", "Without -Pnative");
  }

  @Test
  void aContainerClientWithNoEngineBehindItIsNoToolchain() throws IOException {
    install("path/docker", 1);

    assertThatThrownBy(toolchain()::require).hasMessageContaining("needs a toolchain");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"jdk/bin/native-image", "path/native-image", "path/docker", "path/podman"})
  void anyOneWayToBuildIsEnough(String program) throws IOException {
    install(program, 0);

    assertThatNoException().isThrownBy(toolchain()::require);
  }

  private Toolchain toolchain() {
    return new Toolchain(List.of(root.resolve("jdk")), root.resolve("path").toString());
  }

  private void install(String program, int exitStatus) throws IOException {
    Path file = root.resolve(program);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\nexit " + exitStatus + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
