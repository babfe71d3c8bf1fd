package dev.tine.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tine.Decoder;
import dev.tine.Envelope;
import dev.tine.OnConflict;
import dev.tine.internal.codec.Intake;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Node;
import dev.tine.internal.state.Guarantee;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A declared source. Its settings are fixed once a step reads from it. */
public final class StreamSpec<T> {
  private final String name;
  private final Decoder<T> decoder;
  private final Node<T> node;
  private final List<Envelope> envelopes = new ArrayList<>();
  private Guarantee kind = Guarantee.OPAQUE;
  private @Nullable Function<? super T, String> eventId;
  private Optional<IdGrouping<T>> grouping = Optional.empty();

  /** So many ids make an item of under three write units. */
  private int idsInList = 128;

  private Duration horizon = Duration.ZERO;
  private Optional<HistorySpec<T>> history = Optional.empty();
  private OnConflict onConflict = OnConflict.DEAD_LETTER;
  private @Nullable TimeBound<T> timeBound;
  private @Nullable FailureLimit failureLimit;

  /** A record's event id, with its subject and time if the stream keeps its ids by those. */
  public record EventId(String text, HistorySpec.@Nullable Filing about) {}

  private record IdGrouping<T>(
      Function<? super T, String> subject, Function<? super T, Instant> time) {}

  StreamSpec(String name, Decoder<T> decoder, Node<T> node) {
    this.name = name;
    this.decoder = decoder;
    this.node = node;
  }

  public void addEnvelope(Envelope envelope) {
    requireNoSteps();
    envelopes.add(requireNonNull(envelope));
  }

  public void dedupeBy(Function<? super T, String> id, Duration remembered, OnConflict conflict) {
    requireNoSteps();
    if (remembered.toSeconds() < 1 || remembered.toDays() > 365_000) {
      throw new IllegalArgumentException("An event id's horizon is from a second to 1,000 years.");
    }
    eventId = requireNonNull(id);
    horizon = remembered;
    onConflict = requireNonNull(conflict);
    requireIdentity();
  }

  public void groupIds(Function<? super T, String> subject, Function<? super T, Instant> time) {
    requireNoSteps();
    if (eventId == null) {
      throw new IllegalStateException(
          "Stream '%s' has no event ids. Call dedupeBy first.".formatted(name));
    }
    grouping = Optional.of(new IdGrouping<>(requireNonNull(subject), requireNonNull(time)));
  }

  public boolean groupsIds() {
    return grouping.isPresent();
  }

  /** How many event ids fill a list. */
  public int idsInList() {
    return idsInList;
  }

  /** Lets the few records of a simulation fill lists. A list says itself whether it is full. */
  public void limitIdsInList(int ids) {
    idsInList = ids;
  }

  public void refuseAhead(Function<? super T, Instant> time, Duration furthest) {
    requireNoSteps();
    timeBound = new TimeBound<>(requireNonNull(time), furthest);
  }

  public void keepHistory(
      Function<? super T, String> subject, Function<? super T, Instant> time, Duration keep) {
    requireNoSteps();
    history = Optional.of(new HistorySpec<>(decoder, subject, time, keep));
    requireIdentity();
  }

  public Optional<HistorySpec<T>> history() {
    return history;
  }

  /**
   * The subjects of the records in a message, as far as they can be told.
   *
   * @param unwrapped whether its envelopes are off already
   * @return for each record its subject, or nothing if it is unreadable or the stream keeps no
   *     history
   */
  public List<Optional<String>> subjectsIn(byte[] message, boolean unwrapped) {
    List<Optional<String>> subjects = new ArrayList<>();
    for (Intake.Content content : intake().open(message, unwrapped, Faults::blameable)) {
      try {
        subjects.add(
            history
                .filter(kept -> content.failure() == null)
                .map(kept -> kept.subjectOf(content.data())));
      } catch (Throwable e) {
        var unused = Faults.blameable(e);
        subjects.add(Optional.empty());
      }
    }
    return subjects;
  }

  public void setKind(Guarantee next) {
    requireNoSteps();
    kind = next;
    requireIdentity();
  }

  public void limitFailures(FailureLimit limit) {
    failureLimit = limit;
  }

  Optional<FailureLimit> failureLimit() {
    return Optional.ofNullable(failureLimit);
  }

  public String name() {
    return name;
  }

  public Decoder<T> decoder() {
    return decoder;
  }

  public Node<T> node() {
    return node;
  }

  public Intake intake() {
    return new Intake(envelopes, decoder);
  }

  TopologyDescription.Input describe() {
    return new TopologyDescription.Input(name, intake().framing(), intake().fields());
  }

  public Guarantee kind() {
    return kind;
  }

  public boolean hasEventIds() {
    return eventId != null;
  }

  public OnConflict onConflict() {
    return onConflict;
  }

  /**
   * Throws if the stream's own rules refuse a record at this epoch millisecond.
   *
   * @return its event id, or null if the stream has none
   */
  public @Nullable EventId examine(byte[] record, long now) {
    if (eventId == null && timeBound == null) {
      return null;
    }
    T tuple = decoder.decode(record.clone());
    if (timeBound != null) {
      timeBound.require(tuple, now);
    }
    if (eventId == null) {
      return null;
    }
    String id = eventId.apply(tuple);
    if (id == null || id.isBlank()) {
      throw new IllegalArgumentException("The record has no event id.");
    }
    return new EventId(
        id,
        grouping
            .map(by -> HistorySpec.Filing.of(by.subject().apply(tuple), by.time().apply(tuple)))
            .orElse(null));
  }

  public Duration horizon() {
    return horizon;
  }

  private void requireNoSteps() {
    if (node.consumers() > 0) {
      throw new IllegalStateException("Set up stream '" + name + "' before its first step.");
    }
  }

  private void requireIdentity() {
    if (history.isPresent() && kind == Guarantee.NON_TRANSACTIONAL) {
      throw new IllegalStateException(
          "Stream '%s' is non-transactional, so its history could hold a record twice."
              .formatted(name));
    }
    if (eventId != null && kind == Guarantee.NON_TRANSACTIONAL) {
      throw new IllegalStateException(
          "Stream '%s' is non-transactional, so its records have no identity to drop repeats by."
              .formatted(name));
    }
  }
}
