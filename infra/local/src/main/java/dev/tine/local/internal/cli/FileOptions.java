package dev.tine.local.internal.cli;

import dev.tine.local.internal.send.ReadOptions;
import dev.tine.local.internal.send.TimeFormat;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read a file. */
final class FileOptions {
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
      names = "--quotes",
      paramLabel = "ROLE",
      description = "enclose or text: what quotation marks are in a CSV file that has stray ones.")
  ReadOptions.@Nullable Quotes quotes;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "Where times with no offset are, such as UTC, Europe/Berlin or +02:00.")
  @Nullable String zone;

  @Option(
      names = "--time-format",
      paramLabel = "PATTERN",
      description =
          "Java's pattern for the times, such as 'dd/MM/yyyy HH:mm'; or epoch-seconds, epoch-millis, epoch-micros or epoch-nanos.")
  @Nullable String timeFormat;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "Text that stands for no value. With '', a CSV file's NULL is text.")
  List<String> nulls = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "FIELD=TEXT",
      description = "Fills a field. {NAME} stands for a column, and {#} for the row's number.")
  Map<String, String> templates = new LinkedHashMap<>();

  @Option(
      names = "--repeats",
      description = "Take records to which --set gives one event id for copies, which count once.")
  boolean repeats;

  @Option(
      names = "--normalize",
      description =
          "Send text in its plain spelling: composed (NFC), trimmed, and 8001 for 8001.0.")
  boolean normalize;

  /**
   * @param command the command whose line is wrong if one of these is
   */
  ReadOptions of(String file, Subcommand command) {
    return new ReadOptions(
        file,
        charset(command),
        Optional.ofNullable(format),
        new ReadOptions.Table(
            columns, Optional.ofNullable(decimalMark), Optional.ofNullable(quotes)),
        new ReadOptions.Values(
            zone(command), timeFormat(command), nulls, templates, normalize, repeats));
  }

  private Charset charset(Subcommand command) {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw command.misuse(
          "There is no encoding named '" + encoding + "'. Try windows-1252 or UTF-16LE.");
    }
  }

  private Optional<ZoneId> zone(Subcommand command) {
    try {
      return Optional.ofNullable(zone).map(ZoneId::of);
    } catch (DateTimeException e) {
      throw command.misuse(
          "There is no zone named '" + zone + "'. Try UTC, America/New_York or +02:00.");
    }
  }

  private Optional<TimeFormat> timeFormat(Subcommand command) {
    try {
      return Optional.ofNullable(timeFormat).map(TimeFormat::of);
    } catch (IllegalArgumentException e) {
      throw command.misuse(
          "--time-format '%s' cannot be used. %s.".formatted(timeFormat, e.getMessage()));
    }
  }
}
