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
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description = {
      "Send a file of lines, JSON or CSV to a stream, and wait until all is committed.",
      "If it is cut short, run it again: it resumes, and no record counts twice."
    },
    footer = {"%nExample:", "  tine send sentences book.txt --via kinesis"})
final class SendCommand extends Subcommand {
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

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The encoding of a file that has no byte order mark. Default: UTF-8.")
  String encoding = "UTF-8";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "lines, json or csv. Default: what the stream takes and the file looks like.")
  ReadOptions.@Nullable Kind format;

  @Option(
      names = "--column",
      paramLabel = "HEADER=FIELD",
      description = "The field that a CSV column fills. With no field, the column is left out.")
  Map<String, String> columns = new LinkedHashMap<>();

  @Option(
      names = "--decimal-mark",
      paramLabel = "MARK",
      description = "point or comma, for a CSV file with numbers such as 1,234.")
  ReadOptions.@Nullable DecimalMark decimalMark;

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
    ReadOptions options =
        new ReadOptions(
            file,
            charset(),
            Optional.ofNullable(format),
            columns,
            Optional.ofNullable(decimalMark));
    try (InputStream in = open()) {
      Sender sender = new Sender(target.api(), stream, via, out(), err());
      if (key == null) {
        sender.send(in, options, UserCache.directory().resolve("sends"));
      } else {
        sender.sendOnce(in, options, key);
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
