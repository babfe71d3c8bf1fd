package dev.tine.local.internal.cli;

import dev.tine.local.internal.scaffold.Scaffold;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "publish",
    description =
        "Put Tine's libraries in a Maven repository, so that projects can build with them.",
    footer = {"%nExample:", "  tine publish https://maven.example.com/releases"})
final class PublishCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "URL",
      converter = RepositoryUrl.class,
      description = "The repository. Default: your local one.")
  @Nullable URI repository;

  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "The server in Maven's settings.xml that has its credentials. Default: tine.")
  String id = Scaffold.REPOSITORY_ID;

  @Override
  void run() throws IOException {
    Libraries libraries = new Libraries(Home.directory(), Home.version(), err());
    if (repository == null) {
      libraries.install();
    } else {
      libraries.deploy(repository, id);
    }
    out().println("Published Tine " + Home.version() + ".");
  }
}
