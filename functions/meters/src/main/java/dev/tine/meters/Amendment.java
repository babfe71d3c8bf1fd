package dev.tine.meters;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one record changes in a customer's terms, as it is stored.
 *
 * @param known the names of the file's limits at that time, if it gives any amounts
 */
record Amendment(
    Optional<String> zone,
    Optional<Integer> anchorDay,
    Optional<Map<String, BigDecimal>> limits,
    Set<String> known) {
  /** The periods of a customer's first record hold from the beginning, whatever its date. */
  Terms periodsAlone() {
    return new Terms(
        zone.orElse(Terms.DEFAULT.zone()), anchorDay.orElse(Terms.DEFAULT.anchorDay()), Map.of());
  }

  /** Takes the terms before it, and the limits that the file has now. */
  Terms applyTo(Terms terms, List<Limit> current) {
    return new Terms(
        zone.orElse(terms.zone()),
        anchorDay.orElse(terms.anchorDay()),
        limits.map(amounts -> amountsFor(current, amounts)).orElse(terms.limits()));
  }

  /**
   * An amount goes with its limit. But if the file has gained a limit too, that may be the same one
   * under another name. The amount then stays, and only the new limits are left without one.
   */
  private Map<String, BigDecimal> amountsFor(List<Limit> current, Map<String, BigDecimal> given) {
    Set<String> names = current.stream().map(Limit::name).collect(Collectors.toSet());
    Map<String, BigDecimal> amounts = new HashMap<>(given);
    if (known.containsAll(names)) {
      amounts.keySet().retainAll(names);
    } else if (!names.containsAll(given.keySet())) {
      current.stream()
          .filter(limit -> known.contains(limit.name()))
          .forEach(limit -> amounts.putIfAbsent(limit.name(), limit.perPeriod()));
    }
    return amounts;
  }
}
