package dev.tine.meters.internal.file;

import dev.tine.meters.Aggregation;
import dev.tine.meters.Limit;
import dev.tine.meters.Meter;
import dev.tine.meters.MeterFile;
import dev.tine.meters.Price;
import dev.tine.meters.Property;
import dev.tine.meters.internal.billing.Billing;
import dev.tine.meters.internal.text.Plain;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Makes the values of a file. A mistake is an IllegalArgumentException that gives its line. */
public final class MeterFileReader {
  static final int MAX_BYTES = 1 << 20;

  /** It takes the offsets that an event's time may have, such as +0200 and +02. */
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private MeterFileReader() {}

  /** Checks and reads a file. The notes say what was left out. */
  public static MeterFile read(byte[] file, Consumer<String> notes) {
    if (file.length > MAX_BYTES) {
      throw new IllegalArgumentException("A file of meters has at most 1 MiB.");
    }
    try {
      Item root = OpenMeterConfig.strip(Yaml.read(file), notes);
      Schema.check(root);
      return values(root);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + Yaml.pasted(file), e);
    }
  }

  /** Reads a file that {@link #read} has accepted. It spares a function's start the schema. */
  public static MeterFile readChecked(byte[] file) {
    return values(OpenMeterConfig.strip(Yaml.read(file), note -> {}));
  }

  private static MeterFile values(Item root) {
    List<Meter> meters = meters(root.get("meters"));
    List<Price> prices = new MoneyReader(meters).prices(list(root, "prices"));
    List<Limit> limits = new MoneyReader(meters).limits(list(root, "limits"));
    Optional<Currency> currency = root.find("currency").map(MeterFileReader::currency);
    if (!prices.isEmpty()) {
      MoneyReader.check(
          root.find("currency").orElse(root.get("prices")), () -> Billing.requireMoney(currency));
    }
    return root.check(
        () ->
            new MeterFile(
                root.find("name").map(Item::text).orElse(MeterFile.DEFAULT_NAME),
                meters,
                currency,
                prices,
                limits,
                root.find("revision").map(item -> item.decimal().intValueExact()).orElse(1),
                root.find("closeAfter").map(MeterFileReader::duration),
                root.find("ids").filter(ids -> ids.text().equals("by-subject")).isPresent()
                    ? MeterFile.Ids.BY_SUBJECT
                    : MeterFile.Ids.EACH,
                root.find("history")
                    .map(MeterFileReader::duration)
                    .orElse(MeterFile.DEFAULT_HISTORY)));
  }

  private static List<Meter> meters(Item list) {
    List<Meter> meters = new ArrayList<>();
    Map<String, Item> slugs = new HashMap<>();
    for (Item item : list.items()) {
      Item slug = item.get("slug");
      Item earlier = slugs.put(slug.text(), slug);
      if (earlier != null) {
        throw slug.wrong(
            "The slug '%s' is also on line %d. Rename one.".formatted(slug.text(), earlier.line()));
      }
      meters.add(item.check(() -> meter(item)));
    }
    return meters;
  }

  private static Meter meter(Item meter) {
    Aggregation aggregation = Aggregation.valueOf(meter.get("aggregation").text());
    Optional<Item> timeUnit = meter.find("timeUnit");
    if (timeUnit.isPresent() && aggregation != Aggregation.TIME_WEIGHTED) {
      throw timeUnit.get().wrong("Only TIME_WEIGHTED has a timeUnit. Remove it.");
    }
    Optional<Item> value = meter.find("valueProperty");
    if (value.isPresent() && aggregation == Aggregation.COUNT) {
      throw value.get().wrong("COUNT reads no value. Remove it, or choose SUM or UNIQUE_COUNT.");
    }
    Map<String, Property> groupBy = new HashMap<>();
    fields(meter, "groupBy").forEach((name, path) -> groupBy.put(name, property(path)));
    return new Meter(
        meter.get("slug").text(),
        Plain.text(meter.get("eventType").text()),
        aggregation,
        value.map(MeterFileReader::property),
        groupBy,
        where(fields(meter, "where")),
        meter.find("eventFrom").map(MeterFileReader::instant),
        meter.find("skipMissing").map(item -> item.json().booleanValue()).orElse(false),
        timeUnit.map(unit -> ChronoUnit.valueOf(unit.text() + "S")).orElse(ChronoUnit.HOURS),
        meter.find("name").map(Item::text),
        meter.find("description").map(Item::text));
  }

  private static Map<Property, Set<String>> where(Map<String, Item> conditions) {
    Map<Property, Set<String>> where = new HashMap<>();
    conditions.forEach(
        (path, item) -> {
          List<Item> values = item.kind() == Item.Kind.LIST ? item.items() : List.of(item);
          Set<String> texts = values.stream().map(Item::value).collect(Collectors.toSet());
          if (where.put(property(path, item), texts) != null) {
            throw item.wrong("An earlier condition has the same path. List all values in one.");
          }
        });
    return where;
  }

  private static Property property(Item path) {
    return property(path.text(), path);
  }

  private static Property property(String written, Item where) {
    String path = Plain.text(written);
    if (path.startsWith("$.data.")) {
      throw where.wrong(
          "A path starts inside the event's data. Write $%1$s, or $['data']%1$s for a field of that name."
              .formatted(path.substring("$.data".length())));
    }
    return where.check(() -> Property.of(path));
  }

  private static Currency currency(Item code) {
    try {
      return Currency.getInstance(code.text());
    } catch (IllegalArgumentException e) {
      throw code.wrong("%s is not a currency of ISO 4217, such as USD.".formatted(code.text()));
    }
  }

  private static Duration duration(Item item) {
    String text = item.text();
    long amount = Long.parseLong(text.substring(0, text.length() - 1));
    return switch (text.charAt(text.length() - 1)) {
      case 'd' -> Duration.ofDays(amount);
      case 'h' -> Duration.ofHours(amount);
      default -> Duration.ofMinutes(amount);
    };
  }

  private static Instant instant(Item item) {
    String text = item.text();
    try {
      return text.contains(":")
          ? OffsetDateTime.parse(text.replaceFirst(" ", "T"), TIME).toInstant()
          : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
    } catch (DateTimeParseException e) {
      throw item.wrong(
          "'%.100s' is not a day in UTC or a time with an offset. Write 2026-03-15 or 2026-03-15T09:00:00Z."
              .formatted(text));
    }
  }

  private static List<Item> list(Item item, String name) {
    return item.find(name).map(Item::items).orElse(List.of());
  }

  private static Map<String, Item> fields(Item item, String name) {
    return item.find(name).map(Item::fields).orElse(Map.of());
  }
}
