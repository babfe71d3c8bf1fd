package dev.tine.meters;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.meters.internal.file.Suggestions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A record of the stream {@code customers}. What it leaves out stays as it was.
 *
 * @param since from when these terms hold. Without it, a customer's first terms hold from the
 *     beginning, and later ones from their arrival
 */
record Customer(
    @Nullable String id,
    Optional<String> zone,
    Optional<Integer> anchorDay,
    @Nullable Map<String, BigDecimal> limits,
    Optional<Instant> since) {

  /**
   * A table of customers has other attributes, which are passed over. But one that seems meant for
   * a field that is missing would leave the customer with the wrong periods.
   */
  @JsonAnySetter
  void other(String field, JsonNode value) {
    refuseFor(field, "zone", zone.isEmpty(), "tz|tzid|zoneid|zonename|.*timezone.*|billingzone");
    refuseFor(field, "anchorDay", anchorDay.isEmpty(), ".*anchor.*|billing(cycle)?day");
    refuseFor(field, "limits", limits == null, "quotas");
    refuseFor(field, "since", since.isEmpty(), "(valid|effective)?from");
  }

  private static void refuseFor(String field, String meant, boolean isMissing, String synonyms) {
    if (isMissing
        && (Suggestions.isSlipFor(field, meant) || Suggestions.bare(field).matches(synonyms))) {
      throw new IllegalArgumentException(
          "A customer has no field '%.100s'. Rename it '%s', or give that too."
              .formatted(field, meant));
    }
  }

  String subject() {
    if (id == null || id.isEmpty()) {
      throw new IllegalArgumentException("Field 'id' is missing.");
    }
    return id;
  }

  /** An item of a table says all, so that it rests on no earlier change having been applied. */
  Customer whole() {
    return new Customer(
        id,
        Optional.of(zone.orElse(Terms.DEFAULT.zone())),
        Optional.of(anchorDay.orElse(Terms.DEFAULT.anchorDay())),
        Objects.requireNonNullElse(limits, Map.of()),
        since);
  }

  /** Refuses terms that give no periods, here and not at each of the customer's events. */
  Amendment amendment(MeterFile file) {
    List<String> names = file.limits().stream().map(Limit::name).toList();
    Map<String, BigDecimal> amounts = Objects.requireNonNullElse(limits, Map.of());
    if (amounts.values().stream().anyMatch(amount -> amount == null || amount.signum() < 0)) {
      throw new IllegalArgumentException("Each of 'limits' must be a number of 0 or more.");
    }
    for (String name : amounts.keySet()) {
      // A mistyped name would leave the customer with the file's amount.
      if (!names.contains(name)) {
        throw new IllegalArgumentException(
            "There is no limit '%.100s'. The file has %s.".formatted(name, names));
      }
    }
    Amendment amendment =
        new Amendment(
            zone,
            anchorDay,
            Optional.ofNullable(limits),
            amounts.isEmpty() ? Set.of() : Set.copyOf(names));
    Terms terms = amendment.applyTo(Terms.DEFAULT, file.limits());
    Objects.requireNonNull(terms.periods());
    if (ZoneId.of(terms.zone()).normalized() instanceof ZoneOffset offset
        && offset.getTotalSeconds() % 900 != 0) {
      throw new IllegalArgumentException("A zone's offset is whole quarters of an hour.");
    }
    return amendment;
  }
}
