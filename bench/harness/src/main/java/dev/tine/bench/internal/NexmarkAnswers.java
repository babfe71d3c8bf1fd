package dev.tine.bench.internal;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The right answer to each query, straight from all the bids. */
final class NexmarkAnswers {
  private static final long DAY = Nexmark.micros(Duration.ofDays(1));
  private static final long WINDOW = Nexmark.micros(Nexmark.WINDOW);
  private static final long SLIDE = Nexmark.micros(Nexmark.PANE);

  private NexmarkAnswers() {}

  static List<long[]> of(Nexmark query, Bids source) {
    List<Bid> bids = source.stream().toList();
    return switch (query) {
      case Q5 -> hotItems(bids);
      case Q7 -> each(bids, bid -> bid.time() / WINDOW, NexmarkAnswers::highest);
      case Q15 -> each(bids, bid -> bid.time() / DAY, NexmarkAnswers::report);
      case Q17 ->
          each(bids, bid -> List.of(bid.time() / DAY, bid.auction()), NexmarkAnswers::statistics);
      case Q18 ->
          each(
              bids,
              bid -> bid.bidder() + " " + bid.auction(),
              group -> List.of(group.get(group.size() - 1).row()));
      case Q19 -> each(bids, Bid::auction, NexmarkAnswers::best);
    };
  }

  /** The answer after the same bids have come so many times. */
  static List<long[]> repeated(Nexmark query, List<long[]> once, int laps) {
    return switch (query) {
      case Q5 -> multiplied(once, laps, 2);
      case Q15 -> multiplied(once, laps, 1, 2, 3, 4);
      case Q17 -> multiplied(once, laps, 2, 3, 4, 7, 8);
      case Q7, Q18 -> once;
      case Q19 -> once.stream().flatMap(row -> copies(row, laps)).toList();
    };
  }

  private static List<long[]> multiplied(List<long[]> rows, int factor, int... columns) {
    List<long[]> copies = rows.stream().map(long[]::clone).toList();
    copies.forEach(row -> IntStream.of(columns).forEach(column -> row[column] *= factor));
    return copies;
  }

  /** The places among the best that the copies of a bid take. */
  private static Stream<long[]> copies(long[] row, int laps) {
    long first = row[row.length - 1] * laps;
    return LongStream.range(first, Math.min(Nexmark.BEST, first + laps))
        .mapToObj(place -> Nexmark.row(new long[] {place}, Arrays.copyOf(row, row.length - 1)));
  }

  /** Each group is in order of time. */
  private static List<long[]> each(
      List<Bid> bids, Function<Bid, Object> key, Function<List<Bid>, List<long[]>> rows) {
    return bids.stream().collect(groupingBy(key)).values().stream()
        .flatMap(group -> rows.apply(group).stream())
        .toList();
  }

  private static List<long[]> hotItems(List<Bid> bids) {
    List<long[]> rows = new ArrayList<>();
    int from = 0;
    int to = 0;
    long first = bids.get(0).time() / SLIDE * SLIDE - WINDOW + SLIDE;
    for (long start = first; start <= bids.get(bids.size() - 1).time(); start += SLIDE) {
      while (bids.get(from).time() < start) {
        from++;
      }
      while (to < bids.size() && bids.get(to).time() < start + WINDOW) {
        to++;
      }
      Map<Long, Long> counts =
          bids.subList(from, to).stream().collect(groupingBy(Bid::auction, counting()));
      long most = Collections.max(counts.values());
      for (Map.Entry<Long, Long> count : counts.entrySet()) {
        if (count.getValue() == most) {
          rows.add(new long[] {start, count.getKey(), most});
        }
      }
    }
    return rows;
  }

  /** All ties, as in Nexmark. The engines keep one bid, so a tie in the input would show. */
  private static List<long[]> highest(List<Bid> window) {
    long price = window.stream().mapToLong(Bid::price).max().orElseThrow();
    return window.stream()
        .filter(bid -> bid.price() == price)
        .map(bid -> Nexmark.row(bid.row(), bid.time() / WINDOW))
        .toList();
  }

  private static List<long[]> report(List<Bid> day) {
    LongStream.Builder row = LongStream.builder().add(day.get(0).time() / DAY);
    for (ToLongFunction<Bid> what :
        List.<ToLongFunction<Bid>>of(Bid::time, Bid::bidder, Bid::auction)) {
      row.add(day.stream().mapToLong(what).distinct().count());
      for (int rank = 0; rank < 3; rank++) {
        row.add(inRank(day, rank).mapToLong(what).distinct().count());
      }
    }
    return List.of(row.build().toArray());
  }

  private static List<long[]> statistics(List<Bid> bids) {
    LongSummaryStatistics prices = bids.stream().mapToLong(Bid::price).summaryStatistics();
    return List.of(
        new long[] {
          bids.get(0).time() / DAY,
          bids.get(0).auction(),
          inRank(bids, 0).count(),
          inRank(bids, 1).count(),
          inRank(bids, 2).count(),
          prices.getMin(),
          prices.getMax(),
          prices.getSum(),
          prices.getCount(),
          prices.getSum() / prices.getCount()
        });
  }

  private static List<long[]> best(List<Bid> auction) {
    List<Bid> best = auction.stream().sorted(Bid.BY_PRICE.reversed()).limit(Nexmark.BEST).toList();
    return IntStream.range(0, best.size())
        .mapToObj(place -> Nexmark.row(new long[] {place}, best.get(place).row()))
        .toList();
  }

  private static Stream<Bid> inRank(List<Bid> bids, int rank) {
    return bids.stream().filter(bid -> Bid.rank(bid.price()) == rank);
  }
}
