package dev.tine.testing;

import static java.util.Objects.requireNonNull;

import dev.tine.Window;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Catalog;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.StoredState;
import dev.tine.internal.json.Json;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.plan.Basis;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.read.Queries;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.state.StateSpec;
import dev.tine.testing.Invoices.LineKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What each closed key should have been billed. That is what the running release's model says, with
 * the exceptions that the manual makes: new code leaves a closed period alone until a rebuild, a
 * rebuild leaves what the history no longer has, and a period that has expired stays as it was.
 */
final class Expectations<R> {
  private static final Duration MARGIN = Duration.ofDays(1);

  private final MortalStack stack;
  private final Truth<R> truth;

  /** By the name of some entries, the last release that had them. */
  private final Map<String, BillingJob<R>> releases = new HashMap<>();

  /** Likewise, the generation of their state that was last seen complete. */
  private final Map<String, Integer> generations = new HashMap<>();

  /** Likewise, the time from which the history had every record when they were first filled. */
  private final Map<String, Instant> filledFrom = new HashMap<>();

  /** By how much the releases that have counted a key may put it above the running one's model. */
  private final Map<LineKey, List<Amount>> excess = new HashMap<>();

  private final Map<LineKey, Window> windows = new HashMap<>();

  Expectations(MortalStack stack, Truth<R> truth) {
    this.stack = stack;
    this.truth = truth;
  }

  /** Takes note that a release is running from now on. */
  void deployed(BillingJob<R> release) {
    long closedBefore = stack.catalog().closedBefore();
    Map<LineKey, Amount> after = bill(release, closedBefore);
    Map<BillingJob<R>, Map<LineKey, Amount>> bills = new HashMap<>();
    for (Trigger<?, ?> trigger : stack.plan().billed()) {
      BillingJob<R> last = releases.put(trigger.name(), release);
      if (last != null && !last.equals(release)) {
        Map<LineKey, Amount> before = bills.computeIfAbsent(last, same -> bill(last, closedBefore));
        for (LineKey key : keysOf(trigger, before, after)) {
          Amount change = in(before, key).minus(in(after, key));
          excess.put(key, excessOf(key).stream().map(change::plus).toList());
        }
      }
    }
  }

  /** Looks whether a rebuild has ended, as one may in any invocation. */
  void observe(Instant now) {
    Catalog catalog = stack.catalog();
    for (Trigger<?, ?> trigger : stack.plan().billed()) {
      StoredState stored = catalog.states().get(trigger.state().name());
      if (stored != null && stored.live().gap() == Generation.Gap.NONE) {
        Integer before = generations.put(trigger.name(), stored.live().id());
        if (before == null || before != stored.live().id()) {
          rebuilt(trigger, now);
        }
      }
    }
  }

  private void rebuilt(Trigger<?, ?> trigger, Instant now) {
    Instant reach = now.minus(keep(stack.plan(), trigger.state())).plus(MARGIN);
    filledFrom.putIfAbsent(trigger.name(), reach);
    for (LineKey key : keysOf(trigger, excess, Map.of())) {
      // At the edge of the history, a window may have been replayed or left.
      excess.put(
          key,
          requireNonNull(windows.get(key)).start().isAfter(reach)
              ? List.of(Amount.ZERO)
              : Stream.concat(excessOf(key).stream(), Stream.of(Amount.ZERO)).distinct().toList());
    }
  }

  void erase(String subject) {
    excess.keySet().removeIf(key -> Json.texts(key.json()).contains(subject));
  }

  /**
   * Holds what a close has just issued against the states and the model, and returns how many keys
   * have been billed something.
   *
   * @param retiredBefore the time up to which an earlier close had issued everything
   * @param failure names the keys that the close could not issue
   */
  int check(
      BillingJob<R> release,
      Map<LineKey, Amount> billed,
      long retiredBefore,
      String failure,
      Instant now) {
    long closedBefore = stack.catalog().closedBefore();
    Map<LineKey, Amount> model = bill(release, closedBefore);
    int checked = 0;
    for (Trigger<?, ?> trigger : stack.plan().billed()) {
      // The entries of a count or of a gauge are made of many keys.
      boolean plain = trigger.basis() instanceof Basis.Values;
      Map<LineKey, Amount> values = plain ? values(trigger) : Map.of();
      for (LineKey key : keysOf(trigger, model, billed)) {
        if (failure.contains(key.json())) {
          continue;
        }
        Window window = windows.get(key);
        long expires = window == null ? WindowScheme.NEVER : expires(trigger.state(), window);
        Amount sum = in(billed, key);
        if (plain && expires > now.toEpochMilli() && !sum.equals(in(values, key))) {
          throw new AssertionError(
              "The entries of %s add up to %s, and its value is %s."
                  .formatted(key, sum, in(values, key)));
        }
        boolean excused =
            expires <= retiredBefore
                || (window != null
                    && window.start().isBefore(filledFrom.getOrDefault(key.name(), Instant.MIN)));
        if (!excused && !excessOf(key).contains(sum.minus(in(model, key)))) {
          throw new AssertionError(
              "The entries of %s add up to %s, and the model has %s."
                  .formatted(key, sum, in(model, key).plus(excessOf(key).get(0))));
        }
        checked += sum.equals(Amount.ZERO) ? 0 : 1;
      }
    }
    return checked;
  }

  /** For how long the history has all that a state is fed. */
  static Duration keep(Plan plan, StateSpec<?, ?, ?> state) {
    return plan.streamsOf(state).stream()
        .flatMap(stream -> plan.stream(stream).history().stream())
        .map(HistorySpec::keep)
        .min(Comparator.naturalOrder())
        .orElse(Duration.ofDays(400));
  }

  private static long expires(StateSpec<?, ?, ?> state, Window window) {
    WindowScheme scheme = state.keys().windows();
    return scheme == null ? WindowScheme.NEVER : scheme.expires(window);
  }

  /** The state's values under the keys of its entries. An open key may have overflowed. */
  private <V> Map<LineKey, Amount> values(Trigger<?, V> trigger) {
    StateSpec<?, ?, V> state = trigger.state();
    Map<LineKey, Amount> values = new HashMap<>();
    Queries.Sink<V> sink =
        new Queries.Sink<>() {
          @Override
          public boolean add(String key, V value) {
            values.put(
                new LineKey(trigger.name(), Json.write(state.keys().shown(key))),
                Amount.of(Json.write(value)));
            return true;
          }

          @Override
          public boolean addFailed(String key, TineException failure) {
            return true;
          }
        };
    Cursor cursor = null;
    do {
      cursor = stack.contents().queries().range(state, Queries.Range.ALL, cursor, sink);
    } while (cursor != null);
    return values;
  }

  private Map<LineKey, Amount> bill(BillingJob<R> release, long closedBefore) {
    Instant until = Instant.ofEpochMilli(closedBefore);
    Map<LineKey, Amount> bill = new HashMap<>();
    if (closedBefore == Lateness.NO_CLOSE) {
      return bill;
    }
    for (BillingJob.Line line : release.bill(truth.records(), until)) {
      if (!line.window().end().isAfter(until)) {
        LineKey key = new LineKey(line.name(), Json.write(line.key()));
        windows.put(key, line.window());
        bill.merge(key, Amount.of(Json.write(line.value())), Amount::plus);
      }
    }
    return bill;
  }

  private List<Amount> excessOf(LineKey key) {
    return excess.getOrDefault(key, List.of(Amount.ZERO));
  }

  private static Amount in(Map<LineKey, Amount> amounts, LineKey key) {
    return amounts.getOrDefault(key, Amount.ZERO);
  }

  private static Set<LineKey> keysOf(
      Trigger<?, ?> trigger, Map<LineKey, ?> some, Map<LineKey, ?> more) {
    Set<LineKey> keys = new TreeSet<>(Comparator.comparing(LineKey::json));
    Stream.concat(some.keySet().stream(), more.keySet().stream())
        .filter(key -> key.name().equals(trigger.name()))
        .forEach(keys::add);
    return keys;
  }
}
