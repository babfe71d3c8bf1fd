package dev.tine.tutorial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Starts from a fresh clone of the working tree, under a path with a space. It takes minutes, so
 * only the profile {@code newcomer} runs it. The tutorial goes first, while nothing is built.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FreshCloneWalk {
  private static final String VERSION = System.getProperty("tine.version");

  private static Path home;
  private static Path repository;
  private Newcomer user;

  @BeforeAll
  static void cloneTine(@TempDir Path temporary) throws IOException {
    home = Files.createDirectory(temporary.resolve("my work"));
    repository = MavenRepository.withoutTine(temporary.resolve("repository"));
    new Newcomer(home, repository)
        .run(
            """
            git init --quiet --bare origin.git
            tree=(git --git-dir origin.git --work-tree "$1" -c user.name=test -c user.email=)
            "${tree[@]}" add --all
            "${tree[@]}" commit --quiet --no-gpg-sign --no-verify --message "The working tree"
            git clone --quiet "file://$PWD/origin.git" tine
            """,
            Path.of("../..").toRealPath().toString());
  }

  @AfterAll
  static void unlinkTheRepository() throws IOException {
    MavenRepository.unlink(repository);
  }

  @BeforeEach
  void openATerminal() throws IOException {
    user = new Newcomer(home, repository);
    user.run("cd tine");
  }

  @AfterEach
  void stopTheStack() {
    user.close();
  }

  @Test
  @Order(1)
  void theTutorialWorksAsWrittenAndEndsWithATemplate() throws IOException {
    user.follow(home.resolve("tine/docs/tutorial.md"));

    assertThat(home.resolve("status-codes/cdk.out/status-codes.template.json"))
        .content()
        .contains("AWS::Lambda::EventSourceMapping", "AWS::DynamoDB::", "AWS::ApiGatewayV2::Api");
    assertThat(user.run("git -C ../tine status --porcelain")).isEmpty();
    assertThat(repository.resolve("dev/tine/tine-model"))
        .isDirectoryRecursivelyContaining("glob:**-sources.jar");
  }

  @Test
  void theTutorialOfMetersWorksAsWrittenFromTheArchive() throws IOException {
    user.run(
        "mkdir ../empty && cd ../empty && tar -xf \"$1\" && PATH=$(echo \"$PWD\"/tine-*):$PATH",
        archive());

    user.follow(home.resolve("tine/docs/tutorial-meters.md"));

    assertThat(user.run("tine invoice acme --period 2026-03-01"))
        .contains("\"closed\":true", "\"total\":\"33.90\"");
  }

  private static String archive() throws IOException {
    return Path.of("../../infra/distribution/target/tine-" + VERSION + ".tar")
        .toRealPath()
        .toString();
  }

  @Test
  void theDemoRunsInTheClone() throws IOException {
    assertThat(user.run("./tine demo")).contains("killed with SIGKILL").endsWith("\n[[6]]\n");
  }

  @Test
  void aNewProjectDoesWhatItsReadmeSays() throws IOException {
    user.run("PATH=$PWD:$PATH; tine new '../Page Views'; cd '../Page Views'");

    user.follow(home.resolve("Page Views/README.md"));

    assertThat(user.run("tine query views /about")).isEqualTo("[[1]]\n");
    assertThat(home.resolve("Page Views/target/surefire-reports/com.example.JobTest.txt"))
        .content()
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
  }

  @Test
  void theArchivePublishesLibrariesWithWhichAColleagueBuildsANewProject(@TempDir Path other)
      throws IOException {
    user.run(
        """
        mkdir '../R & D' && tar -xf "$3" -C '../R & D'
        ../R*D/tine-*/tine publish "$1"
        ../R*D/tine-*/tine new "$2/job" --repository "$1"
        """,
        other.resolve("published").toUri().toString(),
        other.toString(),
        archive());
    Path empty = MavenRepository.withoutTine(other.resolve("repository"));
    try (Newcomer colleague = new Newcomer(other, empty)) {
      colleague.run(
          """
          cd job
          ./mvnw --batch-mode --quiet verify
          ./mvnw --batch-mode --quiet --file cdk/pom.xml compile
          """);
    } finally {
      MavenRepository.unlink(empty);
    }

    assertThat(other.resolve("job/target/function.zip")).isNotEmptyFile();
    List<String> artifacts =
        Pattern.compile("<artifactId>(.*)</artifactId>")
            .matcher(Files.readString(home.resolve("tine/bom/pom.xml")))
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(other.resolve("published/dev/tine").toFile().list()).containsAll(artifacts);
  }

  @Test
  void projectsWrittenForTheReleaseStillBuildAndPassTheirTests() throws IOException {
    if (!Files.exists(repository.resolve("dev/tine"))) {
      user.run("./tine publish");
    }
    user.run(
        """
        cp -R tests/tutorial/src/test/resources/released-projects ../released
        cd ../released
        sed -i.template "s/{{version}}/$1/" */pom.xml
        ../tine/mvnw --batch-mode --quiet package
        export CDK_OUTDIR=cdk.out CDK_VALIDATION=false
        ../tine/mvnw --batch-mode --quiet --file cdk/pom.xml exec:java
        """,
        VERSION);

    Path projects = home.resolve("released");
    assertThat(projects.resolve("app/target/surefire-reports/com.example.JobTest.txt"))
        .content()
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(projects.resolve("model/target/surefire-reports/com.example.ToolsTest.txt"))
        .content()
        .contains("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(projects.resolve("app/target/function.zip")).isNotEmptyFile();
    assertThat(projects.resolve("quarkus/target/function.zip")).isNotEmptyFile();
    assertThat(projects.resolve("bom/target/classes/com/example/Job.class")).isNotEmptyFile();
    assertThat(projects.resolve("cdk.out/views.template.json"))
        .content()
        .contains("AWS::Lambda::EventSourceMapping");
  }
}
