package dev.tine.internal.ingest;

import dev.tine.Change;
import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.codec.ChangeRecord;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.records.DeadLetter;
import dev.tine.internal.records.ItemMark;
import dev.tine.internal.records.Position;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import java.time.Duration;
import java.util.Optional;

/**
 * What tells a message from all others, so that a second delivery of it is recognised. An identity
 * owns a key of the log: it says which that is, how long it is kept, and which messages it covers.
 */
public sealed interface Identity {
  /** The key. It throws {@link IllegalArgumentException} for an id that is too long. */
  String key();

  /** The key, in a stream that is stored under some name. */
  default String keyIn(String storedStream) {
    return key();
  }

  /** How long the key must be kept after it is written. Empty means for ever. */
  Optional<Duration> life();

  /** Where the message came from, in words for a dead letter. */
  String describe();

  /** The position that covers this message and none after it. */
  default Position position(long arrived) {
    return new Position("", 0, 0);
  }

  /** Whether a position covers the message, which arrived at this epoch millisecond. */
  default boolean isCoveredBy(Position position, long arrived) {
    return true;
  }

  /** Whether it is known to lie past an identity that has the same key. */
  default boolean follows(Identity earlier) {
    return false;
  }

  /** The position that its key holds. */
  default Position positionIn(Row row) {
    return Position.in(row);
  }

  /** Notes that the messages up to a position have been applied. */
  default void store(Transaction transaction, String key, Position position, long now) {
    transaction.put(
        key,
        position.encode(),
        life().map(life -> now / 1000 + 1 + life.toSeconds()).orElse(Item.NEVER));
  }

  /** Whether another identity is known to have the same key. It saves working that out again. */
  default boolean sharesKeyWith(Identity other) {
    return false;
  }

  /** Whether the key is kept on a non-transactional stream too, because a caller relies on it. */
  default boolean isAlwaysKept() {
    return false;
  }

  /** Whether this invocation has drawn it at random, so that nobody else can have stored it. */
  default boolean isMadeUp() {
    return false;
  }

  /** Whether its time of arrival is only what its producer says, and so may be far out. */
  default boolean isDatedBySender() {
    return false;
  }

  /** Tells it from most others of its source, in every process. */
  default int fingerprint() {
    return describe().hashCode();
  }

  /** The source that keeps delivering the message until it is acknowledged, if there is one. */
  default Optional<Feed> feed() {
    return Optional.empty();
  }

  /** A shard of a log, or a queue, whose shard is "". */
  record Feed(String source, String shard) {
    boolean isShard() {
      return !shard.isEmpty();
    }
  }

  /**
   * A place in one shard of an ordered log, such as Kinesis. The shard's offset is the last place
   * that has been applied, so its messages must come in order.
   *
   * @param sequence a whole number of any length, in ASCII digits with no leading zero
   * @param index the place among the messages that share that number, from 0
   */
  record InLog(String log, String shard, String sequence, int index) implements Identity {
    /** Throws unless its sequence number is well formed. */
    void requireDigits() {
      boolean digits = !sequence.isEmpty() && (sequence.length() == 1 || sequence.charAt(0) != '0');
      for (int i = 0; digits && i < sequence.length(); i++) {
        digits = sequence.charAt(i) >= '0' && sequence.charAt(i) <= '9';
      }
      if (!digits) {
        throw new TineException(
            TineException.Kind.BAD_REQUEST, "A sequence number is digits with no leading zero.");
      }
    }

    @Override
    public String key() {
      return Own.feed(Own.OFFSETS, log, shard);
    }

    @Override
    public Optional<Duration> life() {
      return Optional.empty();
    }

    @Override
    public Position position(long arrived) {
      return new Position(sequence, index, arrived);
    }

    @Override
    public boolean isCoveredBy(Position position, long arrived) {
      boolean covered = compareTo(position.mark(), position.index()) <= 0;
      if (covered && arrived > position.arrived()) {
        throw new TineException(
            TineException.Kind.CONFLICT,
            ("Record %s of %s in %s is not past the shard's offset, which is at %s, yet arrived after"
                    + " every record that the offset covers. The stream was probably deleted and made"
                    + " again. The record is neither counted nor dropped: use a stream with a new name.")
                .formatted(sequence, shard, log, position.mark()));
      }
      return covered;
    }

    @Override
    public boolean follows(Identity earlier) {
      return earlier instanceof InLog that && compareTo(that.sequence, that.index) > 0;
    }

    @Override
    public String describe() {
      return "%s %s %s/%s".formatted(log, shard, sequence, index);
    }

    @Override
    public int fingerprint() {
      return 1_000_003 * sequence.hashCode() + index;
    }

    @Override
    public boolean sharesKeyWith(Identity other) {
      return other instanceof InLog that && shard.equals(that.shard) && log.equals(that.log);
    }

    @Override
    public Optional<Feed> feed() {
      return Optional.of(new Feed(log, shard));
    }

    /**
     * Sequence numbers are too long for a long, so they are compared by length and then as text.
     */
    int compareTo(String otherSequence, int otherIndex) {
      if (sequence.equals(otherSequence)) {
        return Integer.compare(index, otherIndex);
      }
      int order = Integer.compare(sequence.length(), otherSequence.length());
      return order == 0 ? sequence.compareTo(otherSequence) : order;
    }
  }

  /**
   * A place in one partition of a Kafka topic. {@link Partition} keeps what has been applied there,
   * so a partition's messages must come in order, each with its metadata.
   *
   * @param source names the cluster and the topic
   * @param version that of the topic, which an operator raises when it has been made again
   * @param appended whether the broker has dated the record, where otherwise its producer has
   * @param topicId the id that the topic had after the record was read, or "" if that is not known
   * @param firstOffset that of the partition's first record, or 0 if that is not known
   */
  record InTopic(
      String source,
      int version,
      int partition,
      long offset,
      boolean appended,
      String topicId,
      long firstOffset)
      implements Identity {
    /** A place of which only Lambda's event tells. */
    public InTopic(String source, int version, int partition, long offset, boolean appended) {
      this(source, version, partition, offset, appended, "", 0);
    }

    @Override
    public String key() {
      return Own.feed(Own.OFFSETS, source, Integer.toString(partition));
    }

    @Override
    public Optional<Duration> life() {
      return Optional.empty();
    }

    @Override
    public Position position(long arrived) {
      return new Position(Long.toString(offset), 0, arrived);
    }

    @Override
    public String describe() {
      return "%s partition %s offset %s".formatted(source, partition, offset);
    }

    @Override
    public int fingerprint() {
      return 1_000_003 * Long.hashCode(offset) + partition;
    }

    @Override
    public boolean sharesKeyWith(Identity other) {
      return other instanceof InTopic that
          && partition == that.partition
          && source.equals(that.source);
    }

    @Override
    public boolean isDatedBySender() {
      return !appended;
    }

    /** A batch may have any of the partitions, so they are held and tried as one. */
    @Override
    public Optional<Feed> feed() {
      return Optional.of(new Feed(source, ""));
    }
  }

  /**
   * A message that its queue has given a unique id.
   *
   * @param sent the epoch millisecond that the queue gives with every delivery of it, or 0 if it
   *     gives none. The id is filed by that.
   * @param remembered longer than the queue can keep a message
   */
  record InQueue(String queue, String id, long sent, Duration remembered) implements Identity {
    @Override
    public String key() {
      return Own.message(queue, id, sent);
    }

    /** It tells the queue, and the millisecond within the minute that the key has. */
    @Override
    public Position position(long arrived) {
      return new Position("", tag(queue), Math.floorMod(sent, 60_000));
    }

    /** A few bits that tell a queue from a topology's others. */
    public static int tag(String queue) {
      return queue.hashCode() & 0xfffff;
    }

    @Override
    public Optional<Duration> life() {
      return Optional.of(remembered);
    }

    @Override
    public String describe() {
      return queue + " " + id;
    }

    @Override
    public Optional<Feed> feed() {
      return Optional.of(new Feed(queue, ""));
    }
  }

  /**
   * A change in a table's stream. Its event names no shard, so it is known by its id, as a queue's
   * message is. {@link TableItems} keeps it in step with a load.
   *
   * @param created the epoch millisecond that the stream gives it, or 0. The id is filed by that.
   * @param primaryKey the item's, as JSON
   */
  record InTable(
      String table,
      String id,
      String sequence,
      long created,
      Bytes primaryKey,
      Change<Bytes> change)
      implements Identity {
    /** Far longer than the 24 hours for which a stream keeps a change. */
    private static final Duration REMEMBERED = Duration.ofDays(15);

    /** An item is a record, so no envelope is taken off it. */
    public Message message(long arrived) {
      return new Message(this, arrived, ChangeRecord.of(change), Message.Form.OPENED);
    }

    @Override
    public String key() {
      return Own.message(table, id, created);
    }

    @Override
    public Optional<Duration> life() {
      return Optional.of(REMEMBERED);
    }

    @Override
    public String describe() {
      return table + " " + id;
    }

    @Override
    public boolean isAlwaysKept() {
      return true;
    }

    @Override
    public Optional<Feed> feed() {
      return Optional.of(new Feed(table, ""));
    }
  }

  /** An item that a load has read. It is covered once it has an {@link ItemMark}, at this key. */
  record OfItem(String table, String key, String digest) implements Identity {
    @Override
    public Position position(long arrived) {
      return new ItemMark(digest, true, arrived).position();
    }

    /** An item that is read well after its deletion is a new one. */
    @Override
    public boolean isCoveredBy(Position position, long arrived) {
      ItemMark mark = ItemMark.of(position);
      return !mark.digest().isEmpty() || arrived <= mark.arrived() + Message.SKEW_MILLIS;
    }

    @Override
    public Optional<Duration> life() {
      return Optional.empty();
    }

    @Override
    public String describe() {
      return "load of " + table;
    }

    @Override
    public boolean isAlwaysKept() {
      return true;
    }
  }

  /**
   * One message of a request. One key holds how many of the request's messages have been applied.
   *
   * @param index its place in the request, from 0
   */
  record InRequest(Request request, int index) implements Identity {
    private static final Duration KEYED_LIFE = Duration.ofDays(15);

    /** It must outlive the invocation, whatever the clocks say. */
    private static final Duration ANONYMOUS_LIFE = Duration.ofDays(1);

    @Override
    public String key() {
      return keyIn(request.stream());
    }

    @Override
    public String keyIn(String storedStream) {
      return request.keyed()
          ? Own.id("request", storedStream, request.id())
          : Own.message(storedStream, request.id(), 0);
    }

    @Override
    public Optional<Duration> life() {
      return Optional.of(request.keyed() ? KEYED_LIFE : ANONYMOUS_LIFE);
    }

    @Override
    public Position position(long arrived) {
      return new Position(request.keyed() ? request.digest() : "", index, 0);
    }

    @Override
    public boolean isCoveredBy(Position position, long arrived) {
      if (request.keyed() && !position.mark().equals(request.digest())) {
        throw new TineException(TineException.Kind.UNPROCESSABLE, Request.KEY_REUSED);
      }
      return index <= position.index();
    }

    @Override
    public String describe() {
      return "record "
          + (index + 1)
          + (request.keyed() ? " of HTTP request " + request.id() : " of an HTTP request");
    }

    @Override
    public boolean sharesKeyWith(Identity other) {
      return other instanceof InRequest that && request.equals(that.request);
    }

    @Override
    public boolean isAlwaysKept() {
      return true;
    }

    @Override
    public boolean isMadeUp() {
      return !request.keyed();
    }
  }

  /**
   * A request to a stream.
   *
   * @param keyed whether the id is the caller's idempotency key. Otherwise it is random, new for
   *     this invocation, and only guards against the engine's own retries.
   * @param digest the {@link Bytes#digest} of its body
   */
  record Request(String stream, String id, boolean keyed, String digest) {
    /** The refusal of a request whose key has another digest. Callers know it by these words. */
    public static final String KEY_REUSED =
        "This Idempotency-Key has been used with another body. Nothing was applied; use a new key.";
  }

  /**
   * What a step that waits gives for an encoded key. Its agenda sees that it comes once.
   *
   * @param fingerprint a hash of where it waits, since a key may have many results. Its bytes would
   *     not do, as a codec may give others each time
   */
  record OfResult(String step, String key, int fingerprint) implements Identity {
    @Override
    public Optional<Duration> life() {
      return Optional.empty();
    }

    @Override
    public String describe() {
      return "result of %s for %s".formatted(step, KeyText.split(key));
    }
  }

  /** A dead letter that is replayed. It is covered once it is no longer there. */
  record OfDeadLetter(String id) implements Identity {
    @Override
    public String key() {
      return DeadLetter.key(id);
    }

    @Override
    public Optional<Duration> life() {
      return Optional.empty();
    }

    @Override
    public Position positionIn(Row row) {
      return position(0);
    }

    @Override
    public void store(Transaction transaction, String key, Position position, long now) {
      if (transaction.snapshot().keeps(Rule.REPLAY_DELETES_LETTER)) {
        DeadLetter.delete(transaction, id);
      }
    }

    @Override
    public String describe() {
      return "replay of " + id;
    }

    @Override
    public boolean isAlwaysKept() {
      return true;
    }
  }
}
