package dev.tine.bench.internal;

import dev.tine.internal.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * All the queries of Nexmark. The answer of most is the lines that they write to files. That of the
 * seven whose rows keep changing is what their state holds in the end.
 */
public enum Suite {
  Q0("every bid"),
  Q1("bids in euros"),
  Q2("the bids on some auctions"),
  Q3("who sells in three states"),
  Q4("each category's average winning bid"),
  Q5("the auctions with most bids, in sliding windows"),
  Q6("the average of each seller's last ten sales"),
  Q7("the highest bids of each window"),
  Q8("who sells in the window in which they join"),
  Q9("each auction's winning bid"),
  Q10("every bid, with its day and minute"),
  Q11("each bidder's sessions"),
  Q12("each bidder's bids, in windows of arrival time"),
  Q13("bids with a value from a table"),
  Q14("some bids, with computed fields"),
  Q15("a day's bids, bidders and auctions"),
  Q16("the same for each channel"),
  Q17("each auction's statistics for a day"),
  Q18("each bidder's last bid on each auction"),
  Q19("each auction's ten highest bids"),
  Q20("bids with their auctions, in one category"),
  Q21("bids with their channel's id"),
  Q22("bids with the folders of their URL");

  /** How far watermarks stay behind. */
  public static final Duration LAG = Duration.ofSeconds(4);

  /** A run is over long before its code is compiled, so a query runs up to so many times. */
  private static final int MOST_RUNS = 10;

  /** A query that has been timed for this long is not run again. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final String about;

  /**
   * What one run leaves.
   *
   * @param seconds from the first event until the last row was in a file or in the state
   * @param rows as JSON, in any order
   */
  public record Run(double seconds, List<String> rows) {}

  /** An engine. */
  public interface Contender {
    Run run(Suite query, Market market, int parallelism) throws Exception;
  }

  Suite(String about) {
    this.about = about;
  }

  /**
   * Runs each query with a parallelism of two, and every third time of one. The best run counts,
   * and it throws unless every run gives the right answer.
   */
  public static void race(Part part, Figures figures, String engine, Contender contender)
      throws Exception {
    Market market = Market.of(part);
    for (Suite query : values()) {
      Map<String, Integer> right = counted(SuiteAnswers.of(query, market));

      double best = Double.MAX_VALUE;
      double timed = 0;
      for (int run = 0; run < part.size(MOST_RUNS, 1); run++) {
        if (run > 2 && timed > PATIENCE.toSeconds()) {
          break;
        }
        int parallelism = run % 3 == 1 ? 1 : 2;
        double seconds = query.seconds(engine, contender, market, parallelism, right);
        best = Math.min(best, seconds);
        timed += seconds;
      }
      figures.put(query.figure(engine), market.events().size() / best);
    }
  }

  /** The lines of all finished files under a folder. */
  public static List<String> linesIn(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(one -> one.toString().endsWith(".jsonl.gz")).toList()) {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file), 1 << 16)) {
          new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().forEach(lines::add);
        }
      }
    }
    return lines;
  }

  public static List<String> json(List<?> rows) {
    return rows.stream().map(Json::write).toList();
  }

  String label() {
    return name().substring(1) + ": " + about;
  }

  String figure(String engine) {
    return "nexmark.all." + this + "." + engine + ".rate";
  }

  /** Throws unless each row is there as often as it should be. */
  void require(String engine, Map<String, Integer> right, List<String> rows) {
    Map<String, Integer> found = new HashMap<>();
    rows.forEach(row -> found.merge(row, 1, Integer::sum));
    right.forEach(
        (row, count) -> {
          if (!count.equals(found.get(row))) {
            Totals.require(
                engine, "the copies in " + this + " of " + row, count, found.getOrDefault(row, 0));
          }
        });
    Totals.require(engine, "the distinct rows of " + this, right.size(), found.size());
  }

  static Map<String, Integer> counted(List<?> rows) {
    Map<String, Integer> counts = new HashMap<>();
    rows.forEach(row -> counts.merge(Json.write(row), 1, Integer::sum));
    return counts;
  }

  private double seconds(
      String engine,
      Contender contender,
      Market market,
      int parallelism,
      Map<String, Integer> right)
      throws Exception {
    Run run = contender.run(this, market, parallelism);
    require(engine, right, run.rows());
    return run.seconds();
  }
}
