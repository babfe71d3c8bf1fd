package dev.tine.bench.flink.internal;

import dev.tine.bench.internal.Bid;
import dev.tine.bench.internal.Nexmark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.util.Collector;

/**
 * The queries as Flink runs them fastest: a key is one long, and a bid and an accumulator are
 * arrays of them. A window is part of the key, so there are no timers.
 */
final class NexmarkQueries {
  private static final int AUCTION = 0;
  private static final int BIDDER = 1;
  private static final int PRICE = 2;
  private static final int TIME = 3;
  private static final int WIDTH = 4;

  /** A prime over every id, so that keys of two parts hash well. */
  private static final long RADIX = 10_000_019;

  private static final long DAY = Nexmark.micros(Duration.ofDays(1));
  private static final long PANE = Nexmark.micros(Nexmark.PANE);
  private static final long WINDOW = Nexmark.micros(Nexmark.WINDOW);

  private NexmarkQueries() {}

  /** Query 15 takes a key and a class of price for each party to a bid. The others take the bid. */
  static void emit(Nexmark query, Bid bid, Collector<long[]> out) {
    if (query == Nexmark.Q15) {
      long day = bid.time() / DAY;
      out.collect(new long[] {2 * day * RADIX + bid.bidder(), Bid.rank(bid.price())});
      out.collect(new long[] {(2 * day + 1) * RADIX + bid.auction(), Bid.rank(bid.price())});
    } else {
      out.collect(bid.row());
    }
  }

  static Aggregation<long[], Long, long[]> aggregation(Nexmark query) {
    return switch (query) {
      case Q5 ->
          by(
              bid -> bid[TIME] / PANE * RADIX + bid[AUCTION],
              new Numbers(new long[1], (bid, count) -> count[0]++, NexmarkQueries::sum));
      case Q7 -> by(bid -> bid[TIME] / WINDOW, best(1));
      case Q15 ->
          by(
              party -> party[0],
              new Numbers(
                  new long[3], (party, ranks) -> ranks[(int) party[1]]++, NexmarkQueries::sum));
      case Q17 ->
          by(
              bid -> bid[TIME] / DAY * RADIX + bid[AUCTION],
              new Numbers(
                  new long[] {0, 0, 0, Long.MAX_VALUE, 0, 0},
                  (bid, total) -> {
                    total[Bid.rank(bid[PRICE])]++;
                    prices(bid[PRICE], bid[PRICE], bid[PRICE], total);
                  },
                  (more, total) -> {
                    for (int rank = 0; rank < 3; rank++) {
                      total[rank] += more[rank];
                    }
                    prices(more[3], more[4], more[5], total);
                  }));
      case Q18 ->
          by(
              bid -> bid[BIDDER] * RADIX + bid[AUCTION],
              new Numbers(new long[WIDTH], NexmarkQueries::later, NexmarkQueries::later));
      case Q19 -> by(bid -> bid[AUCTION], best(Nexmark.BEST));
    };
  }

  /** One key of the state, as the rows that {@link Nexmark} describes. */
  static List<long[]> rows(Nexmark query, long key, long[] value) {
    return switch (query) {
      case Q5, Q17 -> List.of(Nexmark.row(value, key / RADIX, key % RADIX));
      case Q7 -> List.of(Nexmark.row(value, key));
      case Q15 -> List.of(Nexmark.row(value, key / RADIX / 2, key / RADIX % 2, key % RADIX));
      case Q18 -> List.of(value);
      case Q19 -> {
        List<long[]> rows = new ArrayList<>();
        for (int at = 0; at < value.length && value[at + PRICE] > 0; at += WIDTH) {
          rows.add(
              Nexmark.row(new long[] {rows.size()}, Arrays.copyOfRange(value, at, at + WIDTH)));
        }
        yield rows;
      }
    };
  }

  private static Aggregation<long[], Long, long[]> by(KeySelector<long[], Long> key, Numbers fold) {
    return new Aggregation<>(key, Types.LONG, fold, Numbers.TYPE);
  }

  private static Numbers best(int count) {
    return new Numbers(new long[count * WIDTH], NexmarkQueries::insert, NexmarkQueries::insert);
  }

  /** Both arrays hold bids from the highest down, and then zeros. */
  private static void insert(long[] bids, long[] best) {
    for (int from = 0; from < bids.length && bids[from + PRICE] > 0; from += WIDTH) {
      int at = best.length;
      while (at > 0 && beats(bids, from, best, at - WIDTH)) {
        at -= WIDTH;
      }
      if (at == best.length) {
        return;
      }
      System.arraycopy(best, at, best, at + WIDTH, best.length - at - WIDTH);
      System.arraycopy(bids, from, best, at, WIDTH);
    }
  }

  private static boolean beats(long[] a, int i, long[] b, int j) {
    return a[i + PRICE] > b[j + PRICE]
        || (a[i + PRICE] == b[j + PRICE] && a[i + TIME] < b[j + TIME]);
  }

  private static void later(long[] bid, long[] last) {
    if (bid[TIME] > last[TIME]) {
      System.arraycopy(bid, 0, last, 0, WIDTH);
    }
  }

  private static void prices(long least, long greatest, long sum, long[] total) {
    total[3] = Math.min(total[3], least);
    total[4] = Math.max(total[4], greatest);
    total[5] += sum;
  }

  private static void sum(long[] more, long[] total) {
    for (int i = 0; i < total.length; i++) {
      total[i] += more[i];
    }
  }
}
