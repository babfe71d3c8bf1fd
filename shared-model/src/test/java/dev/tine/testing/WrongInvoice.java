package dev.tine.testing;

import static dev.tine.testing.Tariff.Change.HORIZON;
import static dev.tine.testing.Tariff.Change.IDS;
import static dev.tine.testing.Tariff.Change.PEAK_METER;
import static dev.tine.testing.Tariff.Change.RATE;
import static dev.tine.testing.Tariff.Change.STATE_NAME;
import static dev.tine.testing.Tariff.Change.STREAM_NAME;
import static dev.tine.testing.Tariff.Meter.CREDITS;
import static dev.tine.testing.Tariff.Meter.EXPIRING;
import static dev.tine.testing.Tariff.Meter.FEES;
import static dev.tine.testing.Tariff.Meter.FROZEN;
import static dev.tine.testing.Tariff.Meter.SEATS;
import static dev.tine.testing.Tariff.Meter.STORAGE;

import dev.tine.internal.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Ways in which invoices go wrong, each with the rule that prevents it, and a job with one meter on
 * which the billing simulation shows it.
 */
public enum WrongInvoice {
  A_MOVED_PERIOD_IS_BILLED_TWICE(Rule.REMOVED_KEY_IS_CREDITED, 2, CREDITS),
  A_GAUGE_IS_BILLED_FOR_OLD_AND_NEW_PERIODS(Rule.REPLACED_PERIOD_IS_CREDITED, 24, STORAGE),
  A_LATE_READING_IS_NOT_BILLED(Rule.ADJUSTMENT_IS_ISSUED, 0, STORAGE),
  A_LATE_USER_IS_NOT_BILLED(Rule.ADJUSTMENT_IS_ISSUED, 1, SEATS),
  A_RECORD_OF_SUMS_IS_NOT_ADJUSTED(Rule.ADJUSTMENT_IS_ISSUED, 0, EXPIRING),
  AN_ADJUSTMENT_BILLS_THE_WHOLE_AGAIN(Rule.ENTRIES_ADD_UP, 0, FEES),
  A_NEW_METER_IS_NOT_BILLED_FOR_THE_PAST(Rule.EARLIER_WINDOWS_ARE_ISSUED, 0, FEES, PEAK_METER),
  A_REBUILD_TAKES_TODAYS_PRICE(Rule.LOOKUPS_ARE_RECORDED, 1, FEES),
  BACKDATED_TERMS_ARE_IGNORED(Rule.BACKDATING_IS_FOUND, 4, CREDITS),
  A_CORRECTION_DOES_NOT_COUNT(Rule.CANCEL_FREES_ID, 1, FEES),
  A_CANCELLED_EVENT_COMES_BACK(Rule.COPY_STAYS_DROPPED, 0, FEES),
  A_REUSED_ID_IS_DROPPED_IN_SILENCE(Rule.REUSED_ID_IS_DEAD_LETTER, 0, FEES),
  A_REBUILD_AFTER_DAY_400_LOSES_OLD_PERIODS(Rule.OLD_WINDOWS_STAY, 1, FEES),
  A_REPEAT_AFTER_ITS_HORIZON_IS_BILLED_TWICE(Rule.TOO_OLD_TO_TELL, 1, FEES, HORIZON),
  A_RENAMED_STATE_STARTS_FROM_NOTHING(Rule.DEPLOY_KEEPS_STATES, 4, CREDITS, STATE_NAME),
  A_STATE_THAT_IS_PUT_BACK_LACKS_RECORDS(Rule.LEFT_OUT_IS_INCOMPLETE, 6, FEES, PEAK_METER),
  A_RENAMED_STREAM_FORGETS_ITS_PAST(Rule.DEPLOY_KEEPS_IDS, 0, FEES, STREAM_NAME),
  A_REPEAT_COUNTS_UNDER_NEW_IDS(Rule.HISTORY_RECALLS_IDS, 1, FEES, IDS),
  A_PERIOD_IS_BILLED_AT_TWO_RATES(Rule.CLOSE_CHECKS_CODE, 1, FEES, RATE),
  A_CLOSE_IGNORES_A_SOURCE_THAT_IS_BEHIND(Rule.CLOSE_ASKS_SOURCES, 0, FEES),
  A_CLOSE_IGNORES_A_DEAD_LETTER(Rule.CLOSE_LOOKS_FIRST, 0, FEES),
  AN_OVERFLOW_KEEPS_OTHERS_FROM_BEING_BILLED(Rule.KEY_FAILS_ALONE_IN_CLOSE, 1, CREDITS),
  A_WINDOW_EXPIRES_UNBILLED(Rule.BILLED_OUTLIVES_RETENTION, 0, EXPIRING),
  A_RECORD_THAT_HAS_WAITED_IS_LATE(Rule.LATENESS_BY_ARRIVAL, 0, FROZEN),
  A_TIE_GOES_TO_THE_EARLIER_READING(Rule.ARRIVAL_IS_RECORDED, 0, STORAGE);

  private static final int SEEDS_SEARCHED = 10;

  final Rule rule;
  final int seed;

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes a tariff's sets.
  final Tariff job;

  /** Takes the seed at which the search starts, which is the one that last showed the fault. */
  WrongInvoice(Rule rule, int seed, Tariff.Meter meter, Tariff.Change... changes) {
    this.rule = rule;
    this.seed = seed;
    this.job = Tariff.of(List.of(meter), changes);
  }

  public static WrongInvoice breaking(Rule rule) {
    return Arrays.stream(values()).filter(one -> one.rule == rule).findFirst().orElseThrow();
  }

  /** The first line of what the simulation finds on an engine that breaks some rules. */
  public Optional<String> failure(Set<Rule> broken) {
    for (int next = seed; next < seed + SEEDS_SEARCHED; next++) {
      try {
        new Years<>(job, next, rule -> !broken.contains(rule)).play();
      } catch (AssertionError wrong) {
        return wrong.getMessage().lines().findFirst();
      }
    }
    return Optional.empty();
  }
}
