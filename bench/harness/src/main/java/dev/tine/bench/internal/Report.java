package dev.tine.bench.internal;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tables, results.json and the plot. */
record Report(Figures f) {
  void write(Path target, PrintStream out) throws IOException {
    sheets().forEach((name, sheet) -> out.print("\n" + name + "\n\n" + sheet));
    Figures results = new Figures();
    List<Ratio> ratios = new ArrayList<>(Ratio.all(f));
    Arrays.stream(Nexmark.values()).forEach(query -> ratios.add(Ratio.of(f, query)));
    for (Ratio ratio : ratios) {
      if (ratio.isMeasured()) {
        results.put(ratio.name(), ratio.value());
      }
    }
    results.write(target.resolve("results.json"));
    Files.writeString(target.resolve("performance.svg"), Plot.of(f));
  }

  /** Replaces the table under each comment of the page that names one, and the plot. */
  void publish(Path docs) throws IOException {
    Path file = docs.resolve("performance.md");
    String page = Files.readString(file);
    for (Map.Entry<String, Sheet> sheet : sheets().entrySet()) {
      String marker = "<!-- bench/run: " + sheet.getKey() + " -->\n";
      Matcher table = Pattern.compile(Pattern.quote(marker) + "\n(\\|.*\n)+").matcher(page);
      if (!table.find()) {
        throw new IllegalStateException(file + " has no table under " + marker);
      }
      page = table.replaceFirst(Matcher.quoteReplacement(marker + "\n" + sheet.getValue()));
    }
    Files.writeString(file, page);
    Files.writeString(docs.resolve("performance.svg"), Plot.of(f));
  }

  /** The ratios come last, to be the ones left on the screen. */
  private Map<String, Sheet> sheets() {
    RaceSheets races = new RaceSheets(f);
    CostSheets costs = new CostSheets(f);
    SpeedSheets speed = new SpeedSheets(f);
    HistorySheets history = new HistorySheets(f);
    Map<String, Sheet> sheets = new LinkedHashMap<>();
    sheets.put("Ingest on the emulator", races.emulator());
    sheets.put("Memory state", races.storm());
    sheets.put("Against Flink", races.flink());
    sheets.put("Nexmark", races.nexmark());
    sheets.put("One batch at 5 ms a request", costs.batches());
    sheets.put("Lanes on one key", speed.lanes());
    sheets.put("Queries at 5 ms a request", speed.queries());
    sheets.put("A large state in files", speed.largeState());
    sheets.put("Queries on a state in files", speed.largeStateQueries());
    sheets.put("Packaged functions", speed.functions());
    sheets.put("Growth", speed.growth());
    sheets.put("Writing a history", history.writes());
    sheets.put("Listing a subject", history.lists());
    sheets.put("Rebuilding at 5 ms a request", history.rebuilds());
    sheets.put("Dollars", costs.dollars());
    sheets.put("A steady stream", costs.steadyStream());
    sheets.put("Single events", costs.singleEvents());
    sheets.put("A million events a second", costs.quotas());
    sheets.put("Ratios", races.ratios());
    return sheets;
  }
}
