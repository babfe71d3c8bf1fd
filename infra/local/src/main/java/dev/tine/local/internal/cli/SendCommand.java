package dev.tine.local.internal.cli;

import dev.tine.emulators.internal.UserCache;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.send.ReadOptions;
import dev.tine.local.internal.send.Sender;
import dev.tine.local.internal.sources.Via;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description = {
      "Send a file of lines, JSON or CSV to a stream, and wait until all is committed.",
      "If it is cut short, run it again: it resumes, and no record counts twice.",
      "It exits with 3 if some records became dead letters."
    },
    footer = {"%nExample:", "  tine send sentences book.txt --via kinesis"})
final class SendCommand extends Subcommand {
  /** The exit status of a send that is complete, but has left records uncounted. */
  static final int DEAD_LETTERS = 3;

  @Parameters(index = "0", paramLabel = "STREAM", description = "A stream of the topology.")
  String stream = "";

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "The file, which may be gzipped, or - for standard input.")
  String file = "";

  @Option(
      names = "--via",
      paramLabel = "ROUTE",
      description =
          "One of ${COMPLETION-CANDIDATES}. Default: http, the only one for a deployment.")
  Via via = Via.HTTP;

  @Mixin FileOptions reading = new FileOptions();

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description =
          "A name for these lines. Sent again under it they count once, and changed lines are refused.")
  @Nullable String key;

  @Option(
      names = "--again",
      description = "Count a file again that has been sent to a stream with no event ids.")
  boolean again;

  @Mixin Target target = new Target();

  private long deadLetters;

  @Override
  void run() throws IOException {
    require(
        key == null || via == Via.HTTP, "--key needs --via http, which can tell changed lines.");
    require(key == null || !key.isBlank(), "--key is blank.");
    ReadOptions options = reading.of(file, this);
    try (InputStream in = open()) {
      Path sends = UserCache.directory().resolve("sends");
      Sender sender = new Sender(target.api(), stream, via, sends, out(), err());
      deadLetters =
          key == null ? sender.send(in, options, again) : sender.sendOnce(in, options, key, again);
    }
  }

  @Override
  int status() {
    return deadLetters == 0 ? 0 : DEAD_LETTERS;
  }

  private InputStream open() {
    try {
      return file.equals("-") ? System.in : new FileInputStream(file);
    } catch (FileNotFoundException e) {
      throw new CommandFailure("Cannot read " + e.getMessage() + ".");
    }
  }
}
