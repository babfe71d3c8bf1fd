package dev.tine.testing;

import dev.tine.Topology;
import dev.tine.Window;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * One release of a billing job, as {@link BillingSimulation} needs it: the topology, a way to make
 * up its records, and a plain model of what they should cost. Releases that are equal are one
 * build. Take all chance from the generators that are passed in, so that a seed can be run again.
 *
 * @param <R> a record of any of the streams, as the model sees it
 */
public interface BillingJob<R> {
  /**
   * A record that counts.
   *
   * @param record what was sent
   * @param arrived when it reached its source. No two records have the same time.
   * @param <R> the type of the record
   */
  record Counted<R>(R record, Instant arrived) {}

  /**
   * What the entries of one key should add up to.
   *
   * @param name the name that {@code emitOnClose} gives the entries
   * @param key the parts of the key, as an entry has them
   * @param window the period that is billed
   * @param value the key's value, such as a number or a record of numbers
   */
  record Line(String name, List<?> key, Window window, Object value) {}

  /** The topology. It is asked for at each deploy. */
  Topology topology();

  /** Makes up an event. Called again with the same id, it makes up a correction. */
  R event(String id, String subject, Instant time, RandomGenerator random);

  /** Makes up a subject's terms, which are sent when it signs up and whenever they change. */
  default List<R> terms(String subject, Instant now, RandomGenerator random) {
    return List.of();
  }

  /** Makes up records that are about no subject, such as a price list, likewise. */
  default List<R> prices(Instant now, RandomGenerator random) {
    return List.of();
  }

  /** The name of the stream to which a record is sent. */
  String stream(R record);

  /** The text that is sent. It is the same in every release, and holds an event's id. */
  String text(R record);

  /**
   * The model: what this release bills for some records. It needs to know nothing of copies,
   * cancels or closes.
   *
   * @param records each record that counts once, in the order in which they were applied
   * @param until the periods that end after this are ignored, and may be left out
   */
  List<Line> bill(List<Counted<R>> records, Instant until);

  /** The release to deploy after this one. By default the code stays the same. */
  default BillingJob<R> next(RandomGenerator random) {
    return this;
  }

  /** The release that does what a refusal asks of this one's code, if it asks for something. */
  default Optional<BillingJob<R>> mended(String refusal) {
    return Optional.empty();
  }
}
