package dev.tine.local.internal.cli;

import dev.tine.client.internal.Api;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "outbox",
    description = "Print the entries of the outbox as JSON Lines, delivered or not.",
    footer = {"%nExample:", "  tine outbox"})
final class OutboxCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "SUBJECT", description = "Only this subject's entries.")
  @Nullable String subject;

  @Mixin Target target = new Target();

  @Override
  void run() {
    JsonLines lines = new JsonLines(out());
    target.api().forEachPage(route(this, subject), lines::print);
    if (lines.count() == 0) {
      err().println("The outbox has no " + (subject == null ? "" : "such ") + "entries.");
    }
  }

  /** A blank subject is refused, or an unset variable in a script would list everyone's. */
  static String route(Subcommand command, @Nullable String subject) {
    command.require(subject == null || !subject.isBlank(), "The subject is blank.");
    return subject == null ? "/outbox" : "/outbox?subject=" + Api.encode(subject);
  }
}
