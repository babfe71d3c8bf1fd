package dev.tine.internal.ledger;

import dev.tine.Window;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Manifest.StateEntry;
import dev.tine.internal.store.Orders;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the manifest records about histories, so that a rebuild can tell whether they are whole. */
public final class Histories {
  /** More builds than this are never at work side by side. */
  private static final int BUILDS_KEPT = 8;

  /** A history may be read this long after it was found to be whole. */
  private static final long MARGIN_MILLIS = Duration.ofHours(1).toMillis();

  /** A month is this much longer than another at most. */
  private static final Duration WINDOW_SLACK = Duration.ofDays(4);

  private Histories() {}

  /** Throws if this deploy would leave records out of a history. */
  static void check(Orders orders, Plan plan) {
    for (String stream : orders.histories().keySet()) {
      boolean declared = plan.streamNames().contains(stream);
      if (declared ? plan.stream(stream).history().isEmpty() : !plan.keepsHistory()) {
        throw new TineException(
            Kind.CONFLICT,
            ("Stream '%s' has a history, which this deploy does not keep. Declare keepHistory on it"
                    + " again; the time to keep it may be short.")
                .formatted(stream));
      }
    }
  }

  /** The orders with this deploy's histories and its build. */
  static Orders covering(Manifest manifest, Plan plan, Writer writer) {
    Orders orders = manifest.orders();
    if (!plan.keepsHistory()) {
      return orders;
    }
    Map<String, Orders.Kept> histories = new TreeMap<>(orders.histories());
    for (String stream : plan.streamNames()) {
      plan.stream(stream)
          .history()
          .map(spec -> new Orders.Kept(writer.now(), spec.keep().toMillis(), manifest.lanes() == 0))
          .ifPresent(kept -> histories.merge(stream, kept, Histories::shorter));
    }
    List<String> builds = new ArrayList<>(orders.builds());
    if (!builds.contains(writer.build())) {
      builds.add(writer.build());
    }
    return orders.withDeploys(
        histories, builds.subList(Math.max(0, builds.size() - BUILDS_KEPT), builds.size()));
  }

  /** Why a state would lose records if it were rebuilt now, if it would. */
  public static Optional<String> gap(
      Manifest manifest, Plan plan, StateSpec<?, ?, ?> state, long now) {
    StateEntry entry = manifest.states().get(manifest.orders().liveName(state.name()));
    String since = entry == null ? Long.toString(now) : entry.traits().get(Traits.SINCE);
    if (since == null) {
      return Optional.of("It has counted records while no history of them was kept.");
    }
    for (String stream : plan.streamsOf(state)) {
      Orders.Kept kept = manifest.orders().histories().get(stream);
      if (kept != null
          && Long.parseLong(since) + kept.millis()
              < now + Math.min(MARGIN_MILLIS, kept.millis() / 2)
          && !forgetsFirst(state, kept.millis(), now)) {
        return Optional.of(
            "It has counted records since %s, and stream '%s' keeps them for only %s."
                .formatted(
                    Instant.ofEpochMilli(Long.parseLong(since)),
                    stream,
                    Duration.ofMillis(kept.millis())));
      }
    }
    return Optional.empty();
  }

  /** The epoch millisecond from which a state that is filled now has every record. */
  public static long start(Orders orders, Plan plan, StateSpec<?, ?, ?> state, long now) {
    return kept(orders, plan, state)
        .mapToLong(kept -> Math.max(kept.since(), now - kept.millis()))
        .min()
        .orElse(now);
  }

  /** Whether the histories of a state's streams hold every record that those have ever applied. */
  public static boolean areWhole(Orders orders, Plan plan, StateSpec<?, ?, ?> state, long now) {
    return kept(orders, plan, state)
        .allMatch(
            kept ->
                kept.fromStart()
                    && (kept.since() + kept.millis() > now
                        || forgetsFirst(state, kept.millis(), now)));
  }

  private static Stream<Orders.Kept> kept(Orders orders, Plan plan, StateSpec<?, ?, ?> state) {
    return plan.streamsOf(state).stream().map(orders.histories()::get).filter(Objects::nonNull);
  }

  /** Whether the state forgets a window before the history forgets the window's first record. */
  private static boolean forgetsFirst(StateSpec<?, ?, ?> state, long keptMillis, long now) {
    WindowScheme windows = state.keys().windows();
    Duration retention = windows == null ? null : windows.retention();
    if (windows == null || retention == null) {
      return false;
    }
    Window window = windows.containing(Instant.ofEpochMilli(now)).get(0);
    Duration length = Duration.between(window.start(), window.end());
    return retention.plus(length).plus(WINDOW_SLACK).toMillis() <= keptMillis;
  }

  private static Orders.Kept shorter(Orders.Kept stored, Orders.Kept declared) {
    return new Orders.Kept(
        stored.since(), Math.min(stored.millis(), declared.millis()), stored.fromStart());
  }
}
