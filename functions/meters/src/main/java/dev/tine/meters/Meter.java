package dev.tine.meters;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.CloudEvent;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is measured, for each subject.
 *
 * @param slug its name in prices, limits and queries
 * @param eventType the {@code type} of the events that it reads
 * @param aggregation what it makes of them
 * @param valueProperty where an event has its value. {@link Aggregation#COUNT} needs none
 * @param groupBy where an event has the value of each group, sorted by name
 * @param where the values of which an event must have one at each path, where none is the empty
 *     text
 * @param eventFrom the time before which events are left out
 * @param skipMissing whether an event with no value is left out, and not a failure
 * @param timeUnit what {@link Aggregation#TIME_WEIGHTED} counts time in
 * @param name its name for people
 * @param description what it is for
 */
public record Meter(
    String slug,
    String eventType,
    Aggregation aggregation,
    Optional<Property> valueProperty,
    Map<String, Property> groupBy,
    Map<Property, Set<String>> where,
    Optional<Instant> eventFrom,
    boolean skipMissing,
    ChronoUnit timeUnit,
    Optional<String> name,
    Optional<String> description) {

  /** The most groups that a meter may have. */
  static final int MAX_GROUPS = 10;

  /** The most bytes that an event's groups and its counted value may take in a key. */
  private static final int MAX_GROUP_BYTES = 500;

  /** Refuses a meter that could not work. */
  public Meter {
    if (aggregation != Aggregation.COUNT && valueProperty.isEmpty()) {
      throw new IllegalArgumentException(
          "A meter with %s needs a valueProperty, such as $.tokens.".formatted(aggregation));
    }
    if (groupBy.size() > MAX_GROUPS) {
      throw new IllegalArgumentException("A meter has at most " + MAX_GROUPS + " groups.");
    }
    for (String group : groupBy.keySet()) {
      if (!group.matches("[A-Za-z_][A-Za-z0-9_]{0,63}") || group.equals("subject")) {
        throw new IllegalArgumentException(
            "A group cannot be named '%.100s'. Use letters, digits and _, and not the name subject."
                .formatted(group));
      }
    }
    if (!slug.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")) {
      throw new IllegalArgumentException(
          "'%.100s' is no slug. Use up to 64 letters, digits, - and _.".formatted(slug));
    }
    // The order is kept in lists that are quick to walk, as each event walks them.
    groupBy = Collections.unmodifiableMap(new LinkedHashMap<>(new TreeMap<>(groupBy)));
    Map<Property, Set<String>> sorted = new LinkedHashMap<>();
    new TreeMap<>(where).forEach((path, values) -> sorted.put(path, Set.copyOf(values)));
    where = Collections.unmodifiableMap(sorted);
  }

  /** A meter of all events of one type. It takes paths, and null for no value. */
  public static Meter of(
      String slug,
      String eventType,
      Aggregation aggregation,
      @Nullable String valueProperty,
      Map<String, String> groupBy) {
    Map<String, Property> groups = new TreeMap<>();
    groupBy.forEach((group, path) -> groups.put(group, Property.of(path)));
    return new Meter(
        slug,
        eventType,
        aggregation,
        Optional.ofNullable(valueProperty).map(Property::of),
        groups,
        Map.of(),
        Optional.empty(),
        false,
        ChronoUnit.HOURS,
        Optional.empty(),
        Optional.empty());
  }

  /**
   * Reads an event, or gives null for one that is not this meter's.
   *
   * @throws UnreadableException if it is this meter's and cannot be counted
   */
  public @Nullable Reading read(CloudEvent<JsonNode> event) {
    JsonNode data = event.hasData() ? event.data() : null;
    if (!event.type().equals(eventType)
        || (eventFrom.isPresent() && event.time().isBefore(eventFrom.get()))
        || !meetsWhere(data)) {
      return null;
    }
    BigDecimal value = BigDecimal.ONE;
    String member = "";
    int room = MAX_GROUP_BYTES;
    if (aggregation != Aggregation.COUNT) {
      Property property = valueProperty.orElseThrow();
      JsonNode found = property.in(data);
      if (found == null && skipMissing) {
        return null;
      } else if (found == null) {
        throw new UnreadableException(property, "is missing");
      } else if (aggregation == Aggregation.UNIQUE_COUNT) {
        member = Values.text(property, found);
        room = take(room, property, member);
      } else {
        value = Values.number(property, found);
      }
    }
    List<String> values = new ArrayList<>(groupBy.size());
    for (Property property : groupBy.values()) {
      String text = Values.text(property, property.in(data));
      room = take(room, property, Series.join(List.of(text))) - 1;
      values.add(text);
    }
    return new Reading(
        new Series(event.subject(), Series.join(values), member), event.time(), value);
  }

  /** The value of each group in a {@link Series#group}. One that the events lack is empty. */
  public Map<String, String> groups(String group) {
    List<String> values = Series.split(group);
    Map<String, String> groups = new LinkedHashMap<>();
    for (String groupName : groupBy.keySet()) {
      groups.put(groupName, values.get(groups.size()));
    }
    return groups;
  }

  /**
   * A name for a state that this meter feeds. It changes with what the meter measures, so that a
   * changed meter has new states, which fill themselves from the history.
   *
   * @param kind up to 12 letters that tell its states apart
   * @param more whatever else decides what the state holds
   */
  public String stateName(String kind, String... more) {
    List<String> parts = new ArrayList<>(List.of(slug, eventType, aggregation.name()));
    boolean hasValue = aggregation != Aggregation.COUNT;
    parts.add(hasValue ? valueProperty.orElseThrow().canonical() + skipMissing : "");
    parts.add(eventFrom.map(Instant::toString).orElse(""));
    List<String> groups = new ArrayList<>();
    groupBy.forEach((group, path) -> groups.addAll(List.of(group, path.canonical())));
    parts.add(Series.join(groups));
    List<String> conditions = new ArrayList<>();
    where.forEach(
        (path, values) ->
            conditions.addAll(
                List.of(path.canonical(), Series.join(List.copyOf(new TreeSet<>(values))))));
    parts.add(Series.join(conditions));
    parts.addAll(List.of(more));
    UUID digest = UUID.nameUUIDFromBytes(Series.join(parts).getBytes(StandardCharsets.UTF_8));
    return "%.38s-%s-%s".formatted(slug, kind, digest.toString().substring(24));
  }

  /** A value that cannot be read is a failure only if no other condition leaves the event out. */
  private boolean meetsWhere(@Nullable JsonNode data) {
    UnreadableException failure = null;
    for (Map.Entry<Property, Set<String>> condition : where.entrySet()) {
      Property property = condition.getKey();
      try {
        if (!condition.getValue().contains(Values.text(property, property.in(data)))) {
          return false;
        }
      } catch (UnreadableException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  private static int take(int room, Property property, String text) {
    int left = room - Values.keyBytes(text);
    if (left < 0) {
      throw new UnreadableException(
          property, "makes the event's groups longer than " + MAX_GROUP_BYTES + " bytes");
    }
    return left;
  }
}
