package dev.tine.internal.ingest;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt.Position;
import java.time.Duration;
import java.util.Optional;

/**
 * What tells a message from all others, so that a second delivery of it is recognised. An identity
 * owns its receipt: where that lies, how long it is kept, and which messages it covers.
 */
public sealed interface Identity {
  /**
   * The key of the receipt. It throws {@link IllegalArgumentException} for an id that is too long.
   */
  ItemKey receiptKey(Addresses addresses);

  /** How long the receipt must be kept after it is written. Empty means for ever. */
  Optional<Duration> life();

  /** The position of a receipt that covers this message and none after it. */
  Position position(long arrived);

  /**
   * Whether a receipt at this position covers the message, which arrived at this epoch millisecond.
   */
  boolean isCoveredBy(Position position, long arrived);

  /** Where the message came from, in words for a dead letter. */
  String describe();

  /**
   * Whether another identity is known to have the same receipt. It saves working out the key again.
   */
  default boolean sharesReceiptWith(Identity other) {
    return false;
  }

  /** Whether batches that are otherwise unrelated may hold this message at the same time. */
  default boolean mayBeShared() {
    return false;
  }

  /**
   * Whether the receipt is kept on a non-transactional stream too, because a caller relies on it.
   */
  default boolean isAlwaysKept() {
    return false;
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
   * A place in one shard of an ordered log, such as Kinesis. One receipt holds the last place that
   * has been applied, so a shard's messages must come in order.
   *
   * @param sequence a whole number of any length, in ASCII digits with no leading zero
   * @param index the place among the messages that share that number, from 0
   */
  record InLog(String log, String shard, String sequence, int index) implements Identity {
    public InLog {
      boolean digits = !sequence.isEmpty() && (sequence.length() == 1 || sequence.charAt(0) != '0');
      for (int i = 0; digits && i < sequence.length(); i++) {
        digits = sequence.charAt(i) >= '0' && sequence.charAt(i) <= '9';
      }
      if (!digits) {
        throw new TineException(
            Kind.BAD_REQUEST, "A sequence number is digits with no leading zero.");
      }
    }

    @Override
    public ItemKey receiptKey(Addresses addresses) {
      return addresses.shardReceipt(log, shard);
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
            Kind.CONFLICT,
            ("Record %s of %s in %s is not past the shard's receipt, which is at %s, yet arrived after"
                    + " every record that the receipt covers. The stream was probably deleted and made again. The record is"
                    + " neither counted nor dropped: delete this shard's receipt, or use a stream"
                    + " with a new name.")
                .formatted(sequence, shard, log, position.mark()));
      }
      return covered;
    }

    @Override
    public String describe() {
      return "%s %s %s/%s".formatted(log, shard, sequence, index);
    }

    @Override
    public boolean sharesReceiptWith(Identity other) {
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
      int order = Integer.compare(sequence.length(), otherSequence.length());
      order = order == 0 ? sequence.compareTo(otherSequence) : order;
      return order == 0 ? Integer.compare(index, otherIndex) : order;
    }
  }

  /**
   * A message that its queue has given a unique id. It has a receipt of its own.
   *
   * @param remembered longer than the queue can keep a message
   */
  record InQueue(String queue, String id, Duration remembered) implements Identity {
    @Override
    public ItemKey receiptKey(Addresses addresses) {
      return addresses.receipt("message", queue, id);
    }

    @Override
    public Optional<Duration> life() {
      return Optional.of(remembered);
    }

    @Override
    public Position position(long arrived) {
      return new Position("", 0, arrived);
    }

    @Override
    public boolean isCoveredBy(Position position, long arrived) {
      return true;
    }

    @Override
    public String describe() {
      return queue + " " + id;
    }

    @Override
    public boolean mayBeShared() {
      return true;
    }

    @Override
    public Optional<Feed> feed() {
      return Optional.of(new Feed(queue, ""));
    }
  }

  /**
   * One message of a request. One receipt holds how many of the request's messages have been
   * applied.
   *
   * @param index its place in the request, from 0
   */
  record InRequest(Request request, int index) implements Identity {
    private static final Duration KEYED_LIFE = Duration.ofDays(15);

    @Override
    public ItemKey receiptKey(Addresses addresses) {
      return addresses.receipt(
          request.keyed() ? "request" : "anonymous", request.stream(), request.id());
    }

    @Override
    public Optional<Duration> life() {
      return Optional.of(request.keyed() ? KEYED_LIFE : Duration.ZERO);
    }

    @Override
    public Position position(long arrived) {
      return new Position(request.digest(), index, arrived);
    }

    @Override
    public boolean isCoveredBy(Position position, long arrived) {
      if (!position.mark().equals(request.digest())) {
        throw new TineException(Kind.UNPROCESSABLE, Request.KEY_REUSED);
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
    public boolean sharesReceiptWith(Identity other) {
      return other instanceof InRequest that && request.equals(that.request);
    }

    @Override
    public boolean isAlwaysKept() {
      return request.keyed();
    }
  }

  /**
   * A request to a stream.
   *
   * @param keyed whether the id is the caller's idempotency key. Otherwise it is random, and only
   *     guards against the engine's own retries.
   * @param digest the {@link Bytes#digest} of its body
   */
  record Request(String stream, String id, boolean keyed, String digest) {
    /**
     * The refusal of a request whose receipt has another digest. Callers know it by these words.
     */
    public static final String KEY_REUSED =
        "This Idempotency-Key has been used with another body. Nothing was applied; use a new key.";
  }

  /**
   * A dead letter that is replayed or discarded. Its receipt is what says that it is no longer
   * pending.
   */
  record OfDeadLetter(String id) implements Identity {
    @Override
    public ItemKey receiptKey(Addresses addresses) {
      return addresses.replayReceipt(id);
    }

    @Override
    public Optional<Duration> life() {
      return Optional.empty();
    }

    @Override
    public Position position(long arrived) {
      return new Position("", 0, arrived);
    }

    @Override
    public boolean isCoveredBy(Position position, long arrived) {
      return true;
    }

    @Override
    public String describe() {
      return "replay of " + id;
    }

    @Override
    public boolean mayBeShared() {
      return true;
    }

    @Override
    public boolean isAlwaysKept() {
      return true;
    }
  }
}
