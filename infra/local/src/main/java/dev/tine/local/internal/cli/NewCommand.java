package dev.tine.local.internal.cli;

import dev.tine.emulators.internal.SetupException;
import dev.tine.local.internal.scaffold.Scaffold;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "new",
    description = {
      "Write a Maven project with a topology, a test and a CDK app.",
      "The Tine libraries that it needs are installed in your local Maven repository."
    },
    footer = {"%nExample:", "  tine new ../status-codes"})
final class NewCommand extends Subcommand {
  private static final String LIBRARIES = ":tine-bom,:tine-app,:tine-cdk,:tine-ingest,:tine-query";

  @Parameters(paramLabel = "DIR", description = "A new or empty directory.")
  Path directory = Path.of("");

  @Override
  void run() throws IOException {
    Scaffold project = Scaffold.in(directory);
    Path home = Home.directory();
    Path mvnw = home.resolve("mvnw");
    if (!Files.exists(home.resolve("pom.xml"))) {
      throw new SetupException(
          "A new project needs Tine's libraries, which are built from source."
              + " Run this with the ./tine of a clone of Tine's repository.");
    }
    // This comes before any file is written, so that after a failure the directory is still
    // empty and the command can be run again.
    err().println("Installing Tine's libraries in your local Maven repository");
    new Maven(mvnw, home)
        .build("Tine's libraries", List.of("--also-make", "--projects", LIBRARIES, "install"));
    project.write(Main.class.getPackage().getImplementationVersion(), mvnw);
    out().println("Wrote " + directory + ". Its README.md says how to test, run and deploy it.");
  }
}
