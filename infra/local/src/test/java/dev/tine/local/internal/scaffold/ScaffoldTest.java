package dev.tine.local.internal.scaffold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

class ScaffoldTest {
  private static final Path MVNW = Path.of("../../mvnw");

  @TempDir Path parent;

  @Test
  void writesEveryTemplateWithTheProjectsNameAndARunnableMvnw() throws IOException {
    Path project = parent.resolve("new/My Job");

    Scaffold.in(project).write("1.2.3", MVNW, Optional.empty());

    Path templates = Path.of("src/main/resources/dev/tine/local/internal/scaffold");
    assertThat(filesOf(project))
        .hasSize(filesOf(templates).size() + 1)
        .allSatisfy(file -> assertThat(file).content().doesNotContain("{{"));
    assertThat(project.resolve("pom.xml"))
        .content()
        .contains("<artifactId>my-job</artifactId>", "<version>1.2.3</version>");
    assertThat(project.resolve(".gitignore")).content().contains("target/");
    assertThat(project.resolve("mvnw")).isExecutable().hasSameBinaryContentAs(MVNW);
  }

  @Test
  void theProjectsTestCompilesAndPasses(@TempDir Path classes) throws Exception {
    Scaffold.in(parent).write("1.2.3", MVNW, Optional.empty());
    List<String> javac = new ArrayList<>(List.of("-d", classes.toString()));
    filesOf(parent.resolve("src")).forEach(source -> javac.add(source.toString()));

    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, javac.toArray(String[]::new)))
        .isZero();

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      Class<?> type = loader.loadClass("com.example.JobTest");
      assertThat(
              AnnotationSupport.findAnnotatedMethods(
                  type, Test.class, HierarchyTraversalMode.TOP_DOWN))
          .singleElement()
          .satisfies(
              test -> ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(type)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "status-codes, status-codes",
    "'Bills & <Usage> (2026)', bills-usage-2026",
    "2026_usage, usage",
    "123, job",
    "usage/., usage",
    "aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeee ffff, aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeee"
  })
  void anyDirectoryGivesANameThatEveryToolAccepts(String directory, String name)
      throws IOException {
    assertThat(Scaffold.in(parent.resolve(directory)).name()).isEqualTo(name);
  }

  @Test
  void neverWritesAmongAUsersFiles() throws IOException {
    Path file = Files.writeString(parent.resolve("notes.txt"), "mine");

    assertThatThrownBy(() -> Scaffold.in(parent)).hasMessageContaining("is not empty");
    assertThatThrownBy(() -> Scaffold.in(file)).hasMessageContaining("is a file");
  }

  @Test
  void acceptsAFreshGitRepository() throws IOException {
    Files.createDirectory(parent.resolve(".git"));

    Scaffold.in(parent).write("1.2.3", MVNW, Optional.empty());

    assertThat(parent.resolve("pom.xml")).exists();
  }

  private static List<Path> filesOf(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
