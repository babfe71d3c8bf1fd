package dev.tine.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tine.Decoder;
import dev.tine.Envelope;
import dev.tine.OnConflict;
import dev.tine.internal.codec.ChangeDecoder;
import dev.tine.internal.codec.ChangeRecord;
import dev.tine.internal.codec.CloudEventDecoder;
import dev.tine.internal.codec.Decoded;
import dev.tine.internal.codec.Intake;
import dev.tine.internal.codec.Metadata;
import dev.tine.internal.codec.MetadataDecoder;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Input;
import dev.tine.internal.flow.Node;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Bytes;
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
  private String storedName;
  private int idsVersion = 1;
  private boolean ignoresExpiry;
  private Guarantee kind = Guarantee.OPAQUE;
  private @Nullable Function<? super T, String> eventId;
  private Optional<IdGrouping<T>> grouping = Optional.empty();

  private Duration horizon = Duration.ZERO;
  private Optional<HistorySpec<T>> history = Optional.empty();
  private OnConflict onConflict = OnConflict.DEAD_LETTER;
  private @Nullable TimeBound<T> timeBound;
  private @Nullable FailureLimit failureLimit;
  private Optional<WatermarkSpec<T>> watermark = Optional.empty();

  /**
   * A record's event id.
   *
   * @param content a digest of what the record says
   * @param about its subject and time, if the stream keeps its ids by those
   * @param time when it happened, if any setting of the stream tells
   */
  public record Id(
      String text, String content, HistorySpec.@Nullable Filing about, @Nullable Instant time) {}

  /** A record's id and its place in the history, as far as its stream has those. */
  public record Facts(@Nullable Id id, HistorySpec.@Nullable Filing filing) {
    public static final Facts NONE = new Facts(null, null);
  }

  /** A record that is ready to run. */
  public record Examined(Input input, Facts facts) {}

  private record IdGrouping<T>(
      Function<? super T, String> subject, Function<? super T, Instant> time) {}

  StreamSpec(String name, Decoder<T> decoder, Node<T> node) {
    this.name = name;
    this.storedName = name;
    this.decoder = decoder;
    this.node = node;
  }

  void storeAs(String first) {
    storedName = first;
  }

  /** The name under which its ids, its history and its dead letters are stored. */
  public String storedName() {
    return storedName;
  }

  public void setIdsVersion(int version) {
    if (version < 1) {
      throw new IllegalArgumentException("The version of a stream's ids is at least 1.");
    }
    idsVersion = version;
  }

  public int idsVersion() {
    return idsVersion;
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

  public void refuseAhead(Function<? super T, Instant> time, Duration furthest) {
    requireNoSteps();
    timeBound = new TimeBound<>(requireNonNull(time), furthest);
  }

  public void setWatermark(Optional<Function<? super T, Instant>> time, Duration lag) {
    requireNoSteps();
    watermark = Optional.of(new WatermarkSpec<>(time, Waiting.millisOf("A watermark's lag", lag)));
  }

  public Optional<WatermarkSpec<T>> watermark() {
    return watermark;
  }

  /** Whether its records are the results of a step that waits. */
  public boolean isInner() {
    return name.endsWith(Waiting.RESULTS);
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
    for (Intake.Content content :
        intake()
            .open(
                Metadata.copyOfRecord(message),
                Metadata.in(message),
                0,
                unwrapped,
                Faults::blameable)) {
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

  public void ignoreExpiry() {
    requireNoSteps();
    ignoresExpiry = true;
  }

  public boolean ignoresExpiry() {
    return ignoresExpiry;
  }

  /** Whether its decoder reads the updates and deletes of a table. */
  public boolean takesChanges() {
    return values() instanceof ChangeDecoder<?>;
  }

  /** Whether it reads them to keep each item's latest form. */
  public boolean takesChangesForLookup() {
    return values() instanceof ChangeDecoder<?> changes && changes.isForLookup();
  }

  private Decoder<?> values() {
    return decoder instanceof MetadataDecoder<?, ?> outer ? outer.values() : decoder;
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
    // An id by subject and time would not match that of a copy which arrives later.
    Intake intake = Intake.of(envelopes, decoder);
    return groupsIds() ? intake.withOwnTimes() : intake;
  }

  TopologyDescription.Input describe() {
    return new TopologyDescription.Input(name, storedName, intake().framing(), intake().fields());
  }

  /** Whether it keeps its event ids by subject. */
  public boolean groupsIds() {
    return grouping.isPresent();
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

  /** Throws if the stream's own rules refuse a record at this epoch millisecond. */
  public Examined examine(Bytes record, long now) {
    if (!takesChanges()) {
      ChangeRecord.refuse(
          Metadata.recordIn(record),
          decoder instanceof CloudEventDecoder<?> && history.isPresent());
    }
    if (eventId == null && timeBound == null && history.isEmpty()) {
      return new Examined(new Input(record), Facts.NONE);
    }
    Decoded<T> decoded = Decoded.by(decoder, record);
    T tuple = decoded.tuple();
    if (timeBound != null) {
      timeBound.require(tuple, now);
    }
    return new Examined(new Input(record, tuple), factsOf(decoded, record));
  }

  /** The id and the place in the history that this code gives a record. */
  public Facts factsOf(Bytes record) {
    return factsOf(Decoded.by(decoder, record), record);
  }

  private Facts factsOf(Decoded<T> decoded, Bytes record) {
    Id id = idOf(decoded);
    return new Facts(
        id,
        history
            .map(kept -> kept.file(decoded.tuple(), record.size(), id == null ? null : id.about()))
            .orElse(null));
  }

  /** A record's event id, or null if the stream has none. */
  public @Nullable Id idOf(Bytes record) {
    return eventId == null ? null : idOf(Decoded.by(decoder, record));
  }

  private @Nullable Id idOf(Decoded<T> decoded) {
    if (eventId == null) {
      return null;
    }
    T tuple = decoded.tuple();
    String id = eventId.apply(tuple);
    if (id == null || id.isBlank()) {
      throw new IllegalArgumentException("The record has no event id.");
    }
    KeyText.bounded("An id", KeyText.part(id));
    HistorySpec.Filing about =
        grouping
            .map(
                by ->
                    HistorySpec.Filing.of(by.subject().apply(tuple), by.time().apply(tuple), null))
            .orElse(null);
    return new Id(id, new Bytes(decoded.canonical().get()).digest(), about, timeOf(tuple, about));
  }

  private @Nullable Instant timeOf(T tuple, HistorySpec.@Nullable Filing about) {
    if (history.isPresent()) {
      return history.get().time().apply(tuple);
    }
    if (about != null) {
      return about.time();
    }
    return timeBound == null ? null : timeBound.time().apply(tuple);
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
