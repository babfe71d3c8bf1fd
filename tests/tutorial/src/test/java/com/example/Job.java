package com.example;

import static dev.tine.Aggregators.count;
import static dev.tine.Decoders.text;

import dev.tine.Keyed;
import dev.tine.State;
import dev.tine.StateReader;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import dev.tine.Windowed;
import dev.tine.Windows;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts the status codes of each minute in a web server's access log. */
public final class Job implements TopologyProvider {
  // [time] "request, in which a backslash escapes" status
  private static final Pattern LINE =
      Pattern.compile("\\[([^\\[\\]]+)] \"(?:[^\"\\\\]|\\\\.)*+\" (\\d{3}) ");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss Z", Locale.US);

  record Hit(Instant time, int status) {}

  record Key(LocalDate day, int status) {}

  @Override
  public Topology topology() {
    Topology topology = new Topology("status-codes");

    State<Windowed<Key>, Long> hits =
        topology
            .newStream("events", text())
            .map(Job::parse)
            .groupBy(hit -> new Key(day(hit.time()), hit.status()), Key.class)
            .window(Windows.tumbling(Duration.ofMinutes(1)), Hit::time)
            .persistentAggregate("hits", count());

    topology
        .newDrpcStream("minute")
        .map(Instant::parse)
        .stateQuery(hits, Job::inMinute)
        .map(entry -> List.of(entry.key().key().status(), entry.value()));

    return topology;
  }

  private static Hit parse(String line) {
    Matcher match = LINE.matcher(line);
    if (!match.find()) {
      throw new IllegalArgumentException("This is not an access log line.");
    }
    return new Hit(TIME.parse(match.group(1), Instant::from), Integer.parseInt(match.group(2)));
  }

  private static List<Keyed<Windowed<Key>, Long>> inMinute(
      StateReader<Windowed<Key>, Long> hits, Instant minute) {
    return hits.range(day(minute).toString(), minute.toString());
  }

  private static LocalDate day(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC);
  }
}
