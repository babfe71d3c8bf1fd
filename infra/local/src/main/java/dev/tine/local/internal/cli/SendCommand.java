package dev.tine.local.internal.cli;

import dev.tine.emulators.internal.UserCache;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.send.RecordFile;
import dev.tine.local.internal.send.Sender;
import dev.tine.local.internal.sources.Via;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description = {
      "Send a text file to a stream, a record a line, and wait until all are committed.",
      "If it is cut short, run it again: it resumes, and no line counts twice."
    },
    footer = {"%nExample:", "  tine send sentences book.txt --via kinesis"})
final class SendCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "STREAM", description = "A stream of the topology.")
  String stream = "";

  @Parameters(index = "1", paramLabel = "FILE", description = "The file, or - for standard input.")
  String file = "";

  @Option(
      names = "--via",
      paramLabel = "ROUTE",
      description =
          "One of ${COMPLETION-CANDIDATES}. Default: http, the only one for a deployment.")
  Via via = Via.HTTP;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The encoding of a file that has no byte order mark. Default: UTF-8.")
  String encoding = "UTF-8";

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description =
          "A name for these lines. Sent again under it they count once, and changed lines are refused.")
  @Nullable String key;

  @Mixin Target target = new Target();

  @Override
  void run() throws IOException {
    require(
        key == null || via == Via.HTTP, "--key needs --via http, which can tell changed lines.");
    require(key == null || !key.isBlank(), "--key is blank.");
    Charset charset = charset();
    try (InputStream in = open();
        RecordFile records = RecordFile.read(in, charset, via)) {
      Sender sender = new Sender(target.api(), stream, via, out(), err());
      if (key == null) {
        sender.send(records, UserCache.directory().resolve("sends"));
      } else {
        sender.sendOnce(records, key);
      }
    }
  }

  private Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw misuse("There is no encoding named '" + encoding + "'. Try windows-1252 or UTF-16LE.");
    }
  }

  private InputStream open() {
    try {
      return file.equals("-") ? System.in : new FileInputStream(file);
    } catch (FileNotFoundException e) {
      throw new CommandFailure("Cannot read " + e.getMessage() + ".");
    }
  }
}
