package dev.tine.local.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tine.internal.codec.Field;
import dev.tine.internal.codec.PlainText;
import dev.tine.internal.codec.Timestamps;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Gives the times of one field the offset that the stream needs. */
final class TimeField implements FieldReader {
  private static final Pattern UTC = Pattern.compile(" ?(UTC|GMT)$");
  private static final Pattern COUNT = Pattern.compile("[0-9]{9,}(\\.[0-9]+)?");

  private final Field field;
  private final ReadOptions.Values options;
  private long readable;
  private long unreadable;
  private long firstLine;
  private String firstFault = "";

  TimeField(Field field, ReadOptions.Values options) {
    this.field = field;
    this.options = options;
  }

  @Override
  public JsonNode read(JsonNode value, long line) {
    String text = PlainText.trimmed(value.asText());
    Optional<String> time = text.isEmpty() ? Optional.empty() : withOffset(text, line);
    if (time.isPresent()) {
      readable++;
      return TextNode.valueOf(time.get());
    }
    if (!text.isEmpty() && field.strict() && unreadable++ == 0) {
      firstLine = line;
      firstFault = fault(text);
    }
    return value;
  }

  /** A few times that cannot be read are bad records, and many are a file in another format. */
  @Override
  public void finish(Consumer<String> notes) {
    if (unreadable > readable) {
      throw TextFile.refusal(firstLine, firstFault);
    } else if (unreadable > 0) {
      notes.accept("Line " + firstLine + " " + firstFault + ".");
    }
  }

  private Optional<String> withOffset(String text, long line) {
    Optional<TimeFormat.Reading> formatted = options.timeFormat().flatMap(f -> f.read(text));
    if (formatted.isPresent()) {
      return Optional.of(place(formatted.get(), text, line));
    }
    String iso = UTC.matcher(text).replaceFirst("Z");
    if (Timestamps.hasOffset(iso)) {
      return Optional.of(iso);
    }
    if (options.timeFormat().isPresent()) {
      // One 13th month shows that the day and the month of all other lines would be swapped.
      throw TextFile.refusal(line, has(text) + ", which does not fit --time-format");
    }
    return options.zone().flatMap(zone -> TimeFormat.iso(text)).map(at -> place(at, text, line));
  }

  private String place(TimeFormat.Reading reading, String text, long line) {
    ZoneId zone =
        reading.zone().or(options::zone).orElseThrow(() -> TextFile.refusal(line, noZone(text)));
    LocalDateTime time = reading.time();
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    // Where clocks change at midnight, the day still has one start.
    boolean dayAlone = time.toLocalTime().equals(LocalTime.MIDNIGHT) && !text.contains(":");
    if (offsets.size() != 1 && !dayAlone) {
      throw TextFile.refusal(
          line,
          "%s, which clocks in %s %s. Add an offset to it, or give one for the file, as in --zone %s"
              .formatted(
                  has(text),
                  zone,
                  offsets.isEmpty() ? "skip" : "show twice",
                  zone.getRules().getOffset(time)));
    }
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(zone));
  }

  private String fault(String text) {
    if (TimeFormat.iso(text).isPresent()) {
      return noZone(text);
    }
    return has(text)
        + (COUNT.matcher(text).matches()
            ? ", a number with no unit. Give --time-format epoch-seconds or epoch-millis, or a pattern such as yyyyMMddHHmmss"
            : ", which is not an ISO 8601 time. Give its pattern, as in --time-format 'dd/MM/yyyy HH:mm', or --null if it stands for no time");
  }

  private String noZone(String text) {
    return has(text) + ", with no offset. Give its zone, as in --zone UTC or --zone Europe/Berlin";
  }

  private String has(String text) {
    return "has '%.60s' for %s".formatted(text, field.name());
  }
}
